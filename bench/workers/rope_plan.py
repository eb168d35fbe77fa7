"""Plans each request with rope, which verifies nothing, and prints the time and the number of files of each."""

import json
import re
import sys
import time

from rope.base.project import Project
from rope.refactor.rename import Rename

job = json.loads(sys.argv[1])
project = Project(job["root"], ropefolder=None)
results = []
for request in job["requests"]:
    start = time.perf_counter()
    resource = project.get_resource(request["path"])
    offset = None
    if "symbol" in request:
        offset = re.search(rf"(?<=def ){request['symbol']}\b", resource.read()).start()
    changes = Rename(project, resource, offset).get_changes(request["name"])
    results.append({"ms": (time.perf_counter() - start) * 1000, "files": len(changes.get_changed_resources())})
print(json.dumps(results))
