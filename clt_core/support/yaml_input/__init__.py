"""The one forgiving reader for every YAML or JSON file that users write."""

from clt_core.support.yaml_input.document import read_yaml
from clt_core.support.yaml_input.file import KeyPath, YamlFile
from clt_core.support.yaml_input.spelling import nearest, parse_size, suggestion

__all__ = ["KeyPath", "YamlFile", "nearest", "parse_size", "read_yaml", "suggestion"]
