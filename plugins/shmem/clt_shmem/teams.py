"""The teams of a job, and the record that a PE holds of each that it belongs to."""

from __future__ import annotations

import struct
from collections.abc import Sequence

import attrs

from clt_core.plugin import InputError, Layout

MOST_PES, MOST_TEAMS = 16384, 2048
_BY_INDEX = 88
_BY_PE = _BY_INDEX + 4 * MOST_PES
_RECORD_SIZE = _BY_PE + 4 * MOST_PES


@attrs.frozen
class Team:
    """As from `aclshmem_team_split_strided` of the world. `id` is the handle that its members pass."""

    id: int = attrs.field(metadata={"range": (1, MOST_TEAMS - 1)})
    size: int = attrs.field(metadata={"range": (1, MOST_PES)})
    start: int = attrs.field(default=0, metadata={"range": (0, MOST_PES - 1)})
    stride: int = attrs.field(default=1, metadata={"range": (1, MOST_PES)})

    @property
    def members(self) -> range:
        return range(self.start, self.start + self.size * self.stride, self.stride)


def add_teams(teams: Sequence[Team], layout: Layout) -> list[dict[int, int]]:
    """Writes the records of these and of the world. Returns, for each PE, the address of each by its handle."""
    addresses: list[dict[int, int]] = [{} for _ in range(layout.ranks)]
    for team in (Team(0, layout.ranks), *teams):
        members, region = team.members, f"shmem_team_{team.id}"
        if members[-1] >= layout.ranks:
            raise InputError(f"team {team.id} includes PE {members[-1]}, but there are only {layout.ranks} ranks")
        by_index = struct.pack(f"<{team.size}i", *members)
        indexes = [members.index(pe) if pe in members else 0 for pe in range(layout.ranks)]
        by_pe = struct.pack(f"<{layout.ranks}i", *indexes)
        for index, pe in enumerate(members):
            if team.id in addresses[pe]:
                raise InputError(f"PE {pe} is in two teams with the id {team.id}; give one of them another")
            layout.add_region(region, _RECORD_SIZE, rank=pe)
            layout.write(pe, region, 0, struct.pack("<5i", index, team.start, team.stride, team.size, team.id))
            layout.write(pe, region, _BY_INDEX, by_index)
            layout.write(pe, region, _BY_PE, by_pe)
            addresses[pe][team.id] = layout.address(pe, region)
    return addresses
