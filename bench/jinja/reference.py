"""Renders each case on standard input with Jinja2, and prints each text or error."""
import json
import sys

import jinja2
from jinja2.utils import missing


class Undefined(jinja2.StrictUndefined):
    """Strict, except that a missing attribute may be tested and compared."""

    def __bool__(self):
        return self._fail_with_undefined_error() if self._undefined_obj is missing else False

    def __eq__(self, other):
        return bool(self) or isinstance(other, jinja2.Undefined)

    def __ne__(self, other):
        return not self == other


def render(files, variables):
    environment = jinja2.Environment(loader=jinja2.DictLoader(files), undefined=Undefined)
    try:
        return environment.get_template("main.md").render(json.loads(variables))
    except Exception as error:
        return {"error": str(error)}


job = json.load(sys.stdin)
json.dump({"version": jinja2.__version__, "texts": [render(files, job["variables"]) for files in job["cases"]]}, sys.stdout)
