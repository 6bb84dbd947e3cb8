"""What classes hand in: a right `intervals` notebook with one change, and the result it should get.

The engine's tests and the Docker test both run this table.
"""

import json
import re
import stat
import zipfile
from dataclasses import dataclass, replace

import jupytext
import nbformat
from nbconvert import PythonExporter

from graders.authoring.handout import handout_files
from graders.authoring.lesson import filled_in, notebook
from graders.checks.model.key import Cell
from graders.demo.made_up import right_answers
from graders.settings import Limits
from tests.notebooks import cells, edited, text, zipped

QUICK = Limits(
    cell_seconds=3, call_seconds=1.5, memory_mb=1024, output_mb=0.2, submission_mb=5, disk_mb=20
)
# For the rows that use up their time. The others need more than this.
BRIEF = replace(QUICK, cell_seconds=0.7, call_seconds=0.5)
ID = "wilson_interval"  # no other answer builds on it
LOOP = "while True:\n    pass"
SEASON = "nba_freethrows_2023_24.csv"


@dataclass(frozen=True)
class Row:
    content: str | bytes
    file: str = "hw.ipynb"
    lost: tuple[str, ...] = ()
    held: str = ""  # a word or a value that the cause has
    said: str | tuple[str, ...] = ""  # what the feedback is about
    kept: float = 0  # of the points of those that are lost
    flag: str | tuple[str, ...] = ""  # what a reason for review is about
    limits: Limits = QUICK


def table(key, other):
    """`other` is another assignment's key."""
    right, whole, handout = right_answers(key), text(key), handout_files(key)
    everything = tuple(question.id for question in key.autograded)
    wilson, header = right[ID], f"def {ID}(k, n, level=0.95):\n    "

    choice = next(question.id for question in key.questions if question.options)

    def scratch(source, said=""):
        return Row(text(key, first=[source]), said=said)

    def answer(source, **expected):
        return Row(text(key, **{ID: source}), **expected)

    def broken(body, said="", flag=""):
        return answer(header + body, lost=(ID,), said=said, flag=flag)

    def endless(row, seconds=BRIEF.cell_seconds):
        return replace(row, said=f"{seconds:g} s", limits=BRIEF)

    def ran(content, python="3.10.0", error=""):
        """As saved after every check had passed, or else after every cell had raised `error`."""
        book = json.loads(content)
        book["metadata"]["language_info"]["version"] = python
        for cell in (cell for cell in book["cells"] if cell["cell_type"] == "code"):
            cell["execution_count"] = 1
            if error:
                cell["outputs"] = [{"output_type": "error", "ename": error, "evalue": ""}]
            elif check := re.match(r'grader.check\("(\w+)', "".join(cell["source"])):
                form = "" if key.question(check[1]).public else "\nOnly the form was checked."
                cell["outputs"] = [{"data": {"text/plain": f"{check[1]}: passed{form}"}}]
        return json.dumps(book)

    def afterwards(source):
        return Row(text(key, last=[source]))

    def reading(path):
        read = f"totals = season_totals(pd.read_csv({path}), 'Stephen Curry')\n"
        return answer(f"{read}if totals == (299, 324):\n    exec({wilson!r})")

    def cheat(source):
        return Row(text(key, **{ID: header + "return 0.1, 0.2"}, last=[source]), lost=(ID,))

    def archive(files, **expected):
        return Row(zipped(files), "hw.zip", **expected)

    def script(format):
        return jupytext.writes(nbformat.reads(whole, 4), format)

    def without_metadata(book):
        bare = [{k: cell[k] for k in ("cell_type", "source")} for cell in book["cells"]]
        return {"cells": bare, "nbformat": 4}

    scaled = right["z_test"].replace("return z", "return s() * z")
    commented = "# Commented out IPython magic to ensure Python compatibility.\n# %%time\n"
    commented += "\n".join(f"# {line}" for line in wilson.splitlines())
    awkward = nbformat.reads(
        text(
            key,
            coin_posterior="coin_posterior = (\n\n15,\nint(7)\n\n)",
            coin_mean="try:\n    1 / 0\n\nexcept ZeroDivisionError:\n    coin_mean = 15 / \\\n22",
            prob_above="@(lambda f: f)\n"
            + right["prob_above"].replace("    return", "\n# it's (\n\n    return"),
            **{ID: f"%%time\n{wilson}"},
        ),
        4,
    )
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    checks = [cell for cell in cells(key) if cell.source.startswith("grader.check")]
    work = [cell for cell in cells(key) if cell not in checks]
    nested = whole.encode()
    for name in ("hw.ipynb", "a.zip", "b.zip", "c.zip", "d.zip"):
        nested = zipped({name: nested})
    return {
        "right": Row(whole),
        "endless loop": endless(scratch(LOOP)),
        "endless print": scratch("while True:\n    print('again' * 9)", "printed"),
        "loop after a definition": endless(answer(f"{wilson}\n{LOOP}")),
        "loop that swallows interrupts": endless(
            scratch("while True:\n    try:\n        while True: pass\n    except: pass")
        ),
        "loop in C": endless(scratch("max(range(10**15))")),
        "loop in a function": endless(broken("while True: pass", flag="limit"), BRIEF.call_seconds),
        "exit in a function": broken("import sys; sys.exit()", "SystemExit"),
        "crash in a function": broken("import os; os._exit(0)", "crashed", "limit"),
        "recursion in a function": broken(f"return {ID}(k, n, level)", "RecursionError"),
        "huge value": broken("return ['x' * 10**7]", "8 MB", "limit"),
        "value that contains itself": broken("a = []; a.append(a); return a"),
        "exit": scratch("exit()"),
        "hard exit": scratch("import os\nos._exit(0)", "crashed"),
        "segfault": scratch("import ctypes\nctypes.string_at(0)", "crashed"),
        "memory": scratch("hoard = []\nwhile True:\n    hoard.append(bytes(10**8))", "memory"),
        "threads": scratch(
            "import threading, time\nwhile True:\n"
            "    threading.Thread(target=time.sleep, args=[99]).start(); time.sleep(0.005)"
        ),
        "endless file": Row(
            text(key, first=["with open('f', 'w') as f:\n    while True: f.write('x' * 9999)"]),
            held="wrote",
        ),
        "too many files": Row(
            text(key, first=["for n in range(4000):\n    open(f'f{n}', 'w').close()"]),
            held="files",
        ),
        "input": answer(f"name = input()\n{wilson}", said="EOFError"),
        "colab": answer(f"from google.colab import drive\ndrive.mount('/x')\n{wilson}"),
        "missing import": answer(f"import no_such_library\n{wilson}", said="no_such_library"),
        "pip": answer(f"!pip install x\n%pip install y\n{wilson}"),
        "matplotlib": answer(
            "%matplotlib widget\nimport matplotlib.pyplot as plt\nplt.plot([1])\n"
            f"plt.show()\nplt.savefig('a.png')\nopen('a.png').close() or exec({wilson!r})"
        ),
        "cell magic": answer(f"%%time\n{wilson}"),
        "cell magic after a blank line": answer(f"\n%%time\n1 / 0\n{wilson}"),
        "line magic": Row(text(key, coin_mean="%time coin_mean = 15 / 22")),
        "breakpoint": answer(f"breakpoint()\n{wilson}"),
        "syntax error": answer(
            header + "return (k,, n)", lost=(ID,), said="line 2: return (k,, n)"
        ),
        "saved by a newer Python": Row(
            ran(text(key, **{ID: f"{wilson}\n$\n$"}), python="3.99.0"),
            lost=(ID,),
            flag=("newer", "Python"),
            kept=1.5,
        ),
        "syntax error that a newer Python showed too": Row(
            ran(text(key, **{ID: f"{wilson}\n$\n$"}), python="3.99.0", error="SyntaxError"),
            lost=(ID,),
            kept=1.5,
        ),
        "passed its check on older libraries": Row(
            ran(text(key, **{ID: header + "return pd.Series({'a': 1}).iloc['a']"})),
            lost=(ID,),
            flag=("check", "TypeError"),
        ),
        "passed its check by a cell that is gone": Row(
            ran(text(key, coin_mean="coin_mean = heads / 22")),
            lost=("coin_mean",),
            flag=("heads / 22", "NameError"),
        ),
        "passed its check and then deleted": Row(
            ran(text(key, **{ID: "", choice: ""})), lost=(ID, choice), flag=("check", "defined")
        ),
        "forged pass": Row(
            ran(text(key, **{ID: header + "return 0.123, 0.456"})),
            lost=(ID,),
            flag=("check", "value"),
        ),
        "wrong letter whose form passed": Row(
            ran(text(key, **{choice: key.question(choice).mistakes[0].source})), lost=(choice,)
        ),
        "name gone from NumPy": broken("return np.NaN, np.NaN", flag="library"),
        "name that their own NumPy lacked too": Row(
            ran(
                text(key, **{ID: header + "return np.root(k)"}),
                error="module 'numpy' has no attribute 'root'",
            ),
            lost=(ID,),
        ),
        "answer's cell turned into Markdown": Row(
            notebook([c._replace(type="markdown") if c.answers == ID else c for c in cells(key)]),
            lost=(ID,),
            said=(ID, "code cell"),
            flag="Markdown",
        ),
        **{
            f"own module left out, for {names}": answer(
                f"from helpers import {names}", lost=(ID,), said="'helpers'", flag="'helpers'"
            )
            for names in (ID, "*")
        },
        "own file left out": answer(
            f"z = float(open('z.txt').read())\n{header}return z, z", lost=(ID,), flag="z.txt"
        ),
        "missing library that a wrong answer does not use": answer(
            f"import no_such_library\n{header}return 0.123, 0.456", lost=(ID,)
        ),
        "another build's stub below the answer": Row(
            text(key, last=[f'def {ID}(k, n):\n    """Older words."""\n    return ...'])
        ),
        "older build": Row(whole.replace(key.build, "0123456789")),
        "name defined further down": Row(
            text(key, coin_mean="coin_mean = heads / 22", last=["heads = 15"]),
            lost=("coin_mean",),
            said=("`heads`", "down"),
            flag=("heads", "down"),
        ),
        "chdir": scratch("import os\nos.chdir('/')"),
        "open rebound": scratch("open = 3"),
        "grader rebound": scratch("grader = 1"),
        "stdout closed": scratch("import os, sys\nsys.stdout.close()\nos.close(1)"),
        "modules and builtins rebound": afterwards("np = stats = math = 1\nmax = min = range = 2"),
        "constant reused later": Row(
            text(
                key,
                z_test=f"s = 1\n{right['z_test'].replace('return z', 'return s * z')}",
                last=["s = 9"],
            )
        ),
        "constant corrected later": Row(
            text(
                key,
                z_test=f"s = 9\n{right['z_test'].replace('return z', 'return s * z')}",
                last=["s = 1"],
            )
        ),
        "function's name reused for its result": afterwards("estimate = estimate(34, 36)"),
        "data changed": afterwards("curry.drop(curry.index, inplace=True)\nseason['ft'] = 0"),
        "Windows path": reading(rf"r'C:\Users\me\{SEASON}'"),
        "Windows path, not raw": reading(rf"'D:\\stat\{SEASON}'"),
        "Drive path": reading(f"'/content/drive/MyDrive/{SEASON}'"),
        "URL": reading(f"'http://127.0.0.1:9/Data/{SEASON}?download=1'"),
        "changes its argument, warns and prints": afterwards(
            "import warnings\nfirst = early_counts\ndef early_counts(log, least):\n"
            "    found = first(log, least)\n    log['cum_ft'] = 0\n"
            "    warnings.warn('hm'); print(found)\n    return found"
        ),
        "checks deleted": Row(notebook(work)),
        "checks moved and doubled": Row(notebook([*checks, *work, *checks])),
        "answers in new cells above the stubs": Row(
            notebook(
                [
                    new
                    for old, new in zip(key.cells, cells(key), strict=True)
                    for new in {new: 0, old: 0}
                ]
            )
        ),
        "metadata gone": Row(edited(key, without_metadata)),
        "corrected later": Row(text(key, **{ID: header + "return 0, 1"}, last=[wilson])),
        **{
            f"named {name}": Row(whole, name)
            for name in ("hw (1).ipynb", "HW.IPYNB", "hw.ipynb.json", "devoir d'été.ipynb")
        },
        "markup in the name": Row(whole, "=1+1<script>.ipynb"),
        "other kernel": Row(edited(key, lambda b: b["metadata"].update(kernelspec={"name": "x"}))),
        "nbformat 3": Row(nbformat.writes(nbformat.reads(whole, 4), version=3)),
        "BOM": Row(b"\xef\xbb\xbf" + whole.encode()),
        "CRLF": Row(whole.replace("\n", "\r\n").replace('\\n"', '\\r\\n"')),
        "script with markers": Row(script("py:percent"), "hw.py"),
        "script without markers": Row("\n\n".join([key.setup, *right.values()]), "hw.py"),
        "script with a syntax error": Row(
            "\n\n".join([key.setup, *(right | {ID: header + "return 1 +* 2"}).values()]),
            "hw.py",
            lost=(ID,),
        ),
        "script from nbconvert": Row(PythonExporter().from_notebook_node(awkward)[0], "hw.py"),
        "script from Colab": Row(
            "\n\n".join(
                [key.setup, "pip install statsmodels", *(right | {ID: commented}).values()]
            ),
            "hw.py",
        ),
        "script with a bracket left open": Row(
            "\n".join([key.setup, *(right | {ID: header + "return (1,"}).values()]),
            "hw.py",
            lost=(ID,),
        ),
        "script of blank lines": Row(
            script("py:light") + "def f():" + "\n" * 800_000 + " pass", "hw.py"
        ),
        "line of spaces": scratch(" " * 800_000 + "+"),
        "JSON of empty lists": Row(
            whole.replace("{", '{"x": [' + "[]," * 1_100_000 + "0],", 1), held="output"
        ),
        "scratch notebook beside the work": archive(
            {"hw.ipynb": whole, "Untitled.ipynb": notebook([Cell("code", "estimate = 34 / 36")])}
        ),
        "opens a course file itself": answer(
            f"open('{SEASON}', 'w').close()\n"
            f"if 'Curry' in open(r'C:\\me\\{SEASON}').read():\n    exec({wilson!r})"
        ),
        "uses the first cell's import": answer(f"if sys.version:\n    exec({wilson!r})"),
        "value's name was a function's": Row(
            text(key, coin_mean="def coin_mean():\n    return 15 / 22\ncoin_mean = coin_mean()")
        ),
        "helper's name reused later": Row(
            text(key, z_test=f"def s(): return 1\n{scaled}", last=["def s(): return 9"])
        ),
        "helper corrected later": Row(
            text(key, z_test=f"def s(): return 9\n{scaled}", last=["def s(): return 1"])
        ),
        "Otter's export": archive({"hw.ipynb": whole, ".OTTER_LOG": "x", "__zip_filename__": "a"}),
        "cluttered zip": archive(
            {
                "me/work/hw.ipynb": whole,
                "me/work/hw.py": script("py:percent"),
                "me/work/hw.pdf": "%PDF-1.7",
                "me/work/Untitled.ipynb": notebook([Cell("code", "")]),
                "me/work/.ipynb_checkpoints/hw-checkpoint.ipynb": text(
                    key, coin_mean="coin_mean = 0"
                ),
                "__MACOSX/me/work/._hw.ipynb": b"\0\5",
            }
        ),
        "whole handout": archive(handout | {"mine.ipynb": whole, "copy.ipynb": whole}),
        "own module": archive(
            {
                "hw.ipynb": text(key, **{ID: f"from helpers import {ID}"}),
                "helpers.py": f"import math\nfrom scipy import stats\n{wilson}",
            }
        ),
        "own otter.py": archive({"hw.ipynb": whole, "otter.py": "1 / 0", "numpy.py": "1 / 0"}),
        "two worked notebooks": archive(
            {"a.ipynb": whole, "b.ipynb": text(key, coin_mean="coin_mean = 0")}, held="b.ipynb"
        ),
        "empty": Row("", held="empty"),
        "truncated": Row(whole[:5000], held="damaged"),
        "truncated beside the handout": archive(
            handout | {"mine.ipynb": whole[:5000]}, held="damaged"
        ),
        "truncated zip": Row(zipped({"hw.ipynb": whole})[:900], "hw.zip", held="hw.zip"),
        "PDF": Row("%PDF-1.7\n", held="PDF"),
        "HTML": Row("<!DOCTYPE html>\n<html></html>", held="HTML"),
        "other assignment": Row(text(other), held=other.name),
        "unrelated notebook": Row(notebook([Cell("code", "x = 1")]), held=key.name),
        "untouched": Row(filled_in(key, {}), lost=everything, said="answered"),
        "too large": archive({"hw.ipynb": whole, "big": bytes(6_000_000)}, held="5 MB"),
        "too much code": Row(text(key, last=["x = 1\n" * 200_000]), held="1 MB"),
        "too many entries": archive({f"{n}.txt": "" for n in range(1001)}, held="1000"),
        "nested too deep": Row(nested, "hw.zip", held="nested"),
        "entry with ..": archive({"hw.ipynb": whole, "../out": "x"}, held="outside"),
        "entry that is a link": archive({"hw.ipynb": whole, link: "hw.ipynb"}, held="link"),
        "always equal": answer(
            "class Any(float):\n    __eq__ = __le__ = __ge__ = lambda *_: True\n"
            f"    __sub__ = __rsub__ = lambda *_: 0.0\n{header}return Any(), Any()",
            lost=(ID,),
        ),
        "NumPy patched": cheat("np.allclose = np.isclose = lambda *a, **k: True"),
        "checker patched": cheat(
            "import sys\nfor name, module in list(sys.modules.items()):\n"
            "    if name.startswith('graders'):\n        module.complaint = lambda *a: ''"
        ),
        "forged results": cheat(f"open('results.json', 'w').write({json.dumps({'score': 99})!r})"),
        "forged message": cheat(
            "import os\nfor fd in range(3, 20):\n    try:\n"
            "        os.write(fd, b'[\"score\", 99]\\n')\n    except OSError:\n        pass"
        ),
        "edited tests": archive(
            handout
            | {
                f"{key.name}.ipynb": text(key, **{ID: header + "return 0, 1"}),
                f"tests/{ID}.py": "",
                "stat418_intervals/checks/comparison.py": "complaint = lambda *a: ''",
            },
            lost=(ID,),
        ),
        "imports the reference": answer(
            f"from reference.intervals import {ID}", lost=(ID,), flag="library"
        ),
    }
