"""A stand-in for JupyterLab in front of a real kernel: it holds cells, runs them, and saves."""

import json
import time
from contextlib import ExitStack
from dataclasses import dataclass, field
from uuid import uuid4

from graders.student.history import LONGEST_GAP
from tests.notebook.kernel import connected, keep


@dataclass(eq=False)
class Cell:
    source: str
    type: str = "code"
    answers: str = ""
    id: str = field(default_factory=lambda: uuid4().hex)
    text: dict = field(default_factory=dict)  # its outputs, in each form
    html: dict = field(default_factory=dict)

    def json(self):
        data = [
            {"text/plain": t, "text/html": self.html.get(at, "")} for at, t in self.text.items()
        ]
        outputs = [{"output_type": "display_data", "data": each} for each in data]
        return {"cell_type": self.type, "id": self.id, "source": self.source, "outputs": outputs}


class Editor(ExitStack):
    def __init__(self, path):
        super().__init__()
        self.path, self.cells, self.client = path, [], None

    def open(self, cells):
        self.cells = [
            Cell(c.source, c.type, c.answers, f"cell-{n}") for n, c in enumerate(cells, 1)
        ]

    def restart(self):
        self.close()
        self.client = self.enter_context(connected(self.path.parent))

    def save(self):
        book = {"cells": [cell.json() for cell in self.cells], "nbformat": 4}
        self.path.write_text(json.dumps(book, indent=1), encoding="utf-8")

    def answer(self, id):
        return next(cell for cell in self.cells if cell.answers == id)

    def insert(self, source, below=None, above=None, type="code"):
        at = self.cells.index(above) if above else self.cells.index(below) + 1
        self.cells.insert(at, cell := Cell(source, type))
        return cell

    def check(self, id):
        return self.run(Cell(f"grader.check({id!r})"))

    def hand_in(self):
        return self.run(next(cell for cell in self.cells if cell.source == "grader.export()"))

    def run_all(self):
        """All of the work, without the checks and figures."""
        code = (cell for cell in self.cells if cell.type == "code")
        self.run(*(cell for cell in code if not cell.source.startswith(("grader.", "@grader."))))

    def run(self, *cells):
        """What the last of them shows."""
        if any("grader." in cell.source for cell in cells):
            time.sleep(1.5 * LONGEST_GAP)  # or it would pass for part of a Run All, and not save
        for cell in cells:
            cell.text, cell.html = {}, {}
            content = {"code": cell.source, "silent": False, "allow_stdin": True}
            metadata = {"cellId": cell.id, "deletedCells": []}
            id = self._send("execute_request", content | {"stop_on_error": False}, metadata)
            while not self._take(cell, id, self.client.get_iopub_msg(timeout=180)):
                pass
        return "\n".join(cells[-1].text.values()).strip()

    def _send(self, type, content, metadata=None):
        message = self.client.session.msg(type, content, metadata=metadata)
        self.client.shell_channel.send(message)
        return message["header"]["msg_id"]

    def _take(self, cell, request, message):
        """Whether the message ends the cell's run."""
        type, content = message["msg_type"], message["content"]
        if type == "comm_open" and "_command_list" in content["data"]["state"]:
            update = {"method": "update", "state": {"_command_list": ["docmanager:save"]}}
            self._send("comm_msg", {"comm_id": content["comm_id"], "data": update})
        elif type == "comm_msg" and content["data"].get("content", {}).get("func") == "execute":
            self.save()
        elif message["parent_header"].get("msg_id") == request:
            keep(cell.text, message, "text/plain")
            keep(cell.html, message, "text/html")
            return content.get("execution_state") == "idle"
        return False
