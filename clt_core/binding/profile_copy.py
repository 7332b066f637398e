"""A profile and those that it extends as one file, for a user to edit."""

from __future__ import annotations

import io
from typing import Any

from clt_core.binding.spec import CONCATENATED, MERGED_BY_NAME, CaseSpec
from clt_core.support.text import read_text


def whole_profile(spec: CaseSpec) -> bytes:
    """It binds as the original does, and keeps the comments of all the files."""
    from ruamel.yaml import YAML

    if len(spec.profile_files) == 1:
        return spec.profile_files[0].read_bytes()
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 120
    yaml.indent(mapping=2, sequence=4, offset=2)
    whole, *others = (yaml.load(read_text(path)) for path in spec.profile_files)
    for other in others:
        for key, value in other.items():
            whole[key] = _laid_over(key, whole[key], value) if key in whole else value
    del whole["extends"]
    whole.ca.comment = others[-1].ca.comment
    text = io.StringIO()
    yaml.dump(whole, text)
    return text.getvalue().encode()


def _laid_over(key: str, base: Any, value: Any) -> Any:
    if key in CONCATENATED:
        base.extend(value)
    elif key in MERGED_BY_NAME or key in ("parameters", "protocols"):
        for name, entry in value.items():
            if key == "protocols" and name in base:
                base[name].update(entry)
            elif key == "parameters" and _is_declaration(base.get(name)) and not _is_declaration(entry):
                base[name]["default"] = entry
            else:
                base[name] = entry
    else:
        return value
    return base


def _is_declaration(value: Any) -> bool:
    return isinstance(value, dict) and "match" not in value
