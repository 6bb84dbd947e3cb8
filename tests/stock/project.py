"""Made-up Otter Assign masters, and made-up students' notebooks from them."""

import copy
import io
import json
import random
from contextlib import redirect_stdout

import nbformat
from nbformat.v4 import new_code_cell as code
from nbformat.v4 import new_markdown_cell as markdown
from nbformat.v4 import new_output
from nbformat.v4 import new_raw_cell as raw

KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def case(source, output="", **config):
    """A test cell, with the output that it gave the instructor."""
    settings = "".join(f"{name}: {json.dumps(value)}\n" for name, value in config.items())
    header = f'""" # BEGIN TEST CONFIG\n{settings}""" # END TEST CONFIG\n' if config else ""
    outputs = [new_output("stream", text=output)] if output else []
    return code(header + source, outputs=outputs)


def question(name, prompt, solution, *cases, **config):
    settings = "".join(f"\n{each}: {json.dumps(value)}" for each, value in config.items())
    solution = code(solution) if isinstance(solution, str) else solution
    tests = [raw("# BEGIN TESTS"), *cases, raw("# END TESTS")] if cases else []
    return [
        raw(f"# BEGIN QUESTION\nname: {name}{settings}"),
        markdown(f"**Question {name}.** {prompt}"),
        *(raw("# BEGIN SOLUTION"), solution, raw("# END SOLUTION")),
        *tests,
        raw("# END QUESTION"),
    ]


def write_master(path, config, *cells):
    cells = [raw(f"# ASSIGNMENT CONFIG\n{json.dumps(config)}"), *cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=KERNEL), path)
    return path


def bikes(folder, rows=400):
    """A course project in the style of a first data science class, with doctests."""
    draw = random.Random(1).random
    seconds = [300 + int(1500 * draw()) if n % 20 else "" for n in range(rows)]
    trips = [f"{n},{'ABCD'[n % 4]},{seconds[n]},{n % 3 > 0},{n % 24}" for n in range(rows)]
    (folder / "data").mkdir(parents=True)
    (folder / "data/trips.csv").write_text("\n".join(["id,station,seconds,member,hour", *trips]))
    (folder / "tools.py").write_text("def per_cent(share):\n    return round(100 * share, 1)\n")
    (folder / "limit.txt").write_text("31")
    config = {
        "name": "bikes",
        "generate": {"seed": 7, "show_hidden": True},
        "files": ["data", "tools.py"],
        "autograder_files": ["limit.txt"],
        "requirements": ["matplotlib", "pandas>=2"],
        "check_all_cell": True,
        "export_cell": {"pdf": False},
    }
    kept = rows - rows // 20
    cells = [
        code(
            "import numpy as np\nimport pandas as pd\nimport matplotlib.pyplot as plt\n"
            "%matplotlib inline\nimport tools\nplt.style.use('fivethirtyeight')"
        ),
        code("trips = pd.read_csv('data/trips.csv')\ntrips.head()"),
        *question(
            "q1.1",
            "Drop the trips that have no length.",
            "trips = trips.dropna() # SOLUTION",
            case("trips.shape", f"({kept}, 5)"),
            case("int(trips['seconds'].isna().sum())", "0", hidden=True),
            points=2,
        ),
        *question(
            "q1.2",
            "Add the column `minutes`, and drop `seconds`.",
            "trips['minutes'] = trips['seconds'] / 60 # SOLUTION\n"
            "trips.drop(columns='seconds', inplace=True) # SOLUTION",
            case("sorted(trips)", "['hour', 'id', 'member', 'minutes', 'station']", points=0.5),
            case(
                "bool(25 < trips['minutes'].max() < int(open('limit.txt').read()))",
                "True",
                points=1.5,
                hidden=True,
                failure_message="A minute has 60 seconds.",
            ),
        ),
        code("long_trips = trips[trips['minutes'] > 5]"),
        *question(
            "q1.3",
            "Set `answer` to the number of trips over five minutes.",
            "answer = len(long_trips) # SOLUTION",
            case("isinstance(answer, int)", "True", points=0),
            case(f"{kept} - 3 <= answer <= {kept}", "True", hidden=True),
        ),
        *question(
            "q2",
            "Draw a histogram of the minutes.",
            "plt.hist(trips['minutes']); # SOLUTION",
            manual=True,
            points=3,
        ),
        *question(
            "q3",
            "Is it skewed?",
            markdown("No: it is **flat**."),
            manual=True,
            points=2,
        ),
        *question(
            "q4.1",
            "Write `standard_units`. It raises ValueError for fewer than two values.",
            "def standard_units(values):\n    # BEGIN SOLUTION\n    if len(values) < 2:\n"
            "        raise ValueError('too few')\n"
            "    return (values - np.mean(values)) / np.std(values)\n    # END SOLUTION",
            case("standard_units(np.array([1, 3]))", "array([-1.,  1.])"),
            case("z = standard_units(np.arange(9))\nprint(round(z.std(), 6))", "1.0", hidden=True),
            case(
                "standard_units(np.array([1]))",
                "Traceback (most recent call last):\nValueError: too few",
                hidden=True,
            ),
            points=3,
        ),
        *question(
            "q4.2",
            "Write `correlation`.",
            "def correlation(x, y):\n"
            "    return np.mean(standard_units(x) * standard_units(y)) # SOLUTION",
            case("bool(abs(correlation(np.arange(5), np.arange(5)) - 1) < 1e-9)", "True"),
            case("bool(correlation(np.arange(5), -np.arange(5)) < 0)", "True", hidden=True),
            points=2,
            all_or_nothing=True,
        ),
        *question(
            "q5",
            "Set `answer` to 200 resampled means of the numbers 0 to 9.",
            "answer = [np.random.choice(10, 10).mean() for _ in range(200)] # SOLUTION",
            case("len(answer)", "200"),
            case("[float(each) for each in answer[:3]]", "[6.3, 5.4, 4.6]", hidden=True),
            points=[1, 2],
        ),
        *question(
            "q6",
            "Set `answer` to the percentage of trips by members.",
            "answer = tools.per_cent(trips['member'].mean()) # SOLUTION",
            case("bool(66 < answer < 68)", "True", hidden=True),
            check_cell=False,
        ),
        *question(
            "q7",
            "Draw one bar for each station, on the axes `ax`.",
            "ax = trips['station'].value_counts().plot.bar() # SOLUTION",
            case("len(ax.patches)", "4"),
        ),
        *question(
            "q10",
            "Set `answer` to a wide table of each station's hours.",
            "answer = pd.crosstab(trips['station'], trips['hour']) * 0 # SOLUTION",
            case("len(str(answer).splitlines())", "15"),
        ),
        code("del trips, long_trips\nanswer = None"),
    ]
    return write_master(folder / "bikes.ipynb", config, *cells)


def dice(folder):
    """Exception-based tests in files, and a seed in a variable."""
    folder.mkdir(exist_ok=True)
    config = {
        "tests": {"ok_format": False, "files": True},
        "seed": {"variable": "rng_seed", "autograder_value": 42, "student_value": 5},
    }
    cells = [
        code("import numpy as np\nrng_seed = 42"),
        *question(
            "q1",
            "Roll five dice.",
            "rng = np.random.default_rng(rng_seed)\nrolls = rng.integers(1, 7, 5) # SOLUTION",
            case("def test_size(rolls):\n    assert len(rolls) == 5", points=1),
            case(
                "def test_values(env):\n    assert env['rolls'].tolist() == [1, 5, 4, 3, 3]",
                points=2,
                hidden=True,
            ),
        ),
        *question(
            "q2",
            "Add them up.",
            "total = rolls.sum() # SOLUTION",
            case(
                "def test_set(total, unset):\n    print(total)\n    assert total > 0 and not unset"
            ),
            case("def test_total(np, total):\n    assert np.isclose(total, 16)", hidden=True),
            points=4,
            all_or_nothing=True,
        ),
    ]
    return write_master(folder / "dice.ipynb", config, *cells)


def assign(master):
    """Stock `otter assign`. Returns the zip, the students' notebook and the solved one."""
    from otter.assign import main

    with redirect_stdout(io.StringIO()):
        main(str(master), str(dist := master.parent / "dist"), no_pdfs=True, no_run_tests=True)
    (zip,) = (dist / "autograder").glob("*.zip")
    blank, solved = (
        nbformat.read(dist / each / master.name, 4) for each in ("student", "autograder")
    )
    for cell in (cell for cell in solved.cells if cell.cell_type == "code"):
        cell.outputs = []
    return zip, blank, solved


def changed(notebook, *swaps):
    """A copy, in which each first text of a pair is replaced by the second."""
    notebook = copy.deepcopy(notebook)
    for old, new in swaps:
        cell = next(cell for cell in notebook.cells if old in cell.source)
        cell.source = cell.source.replace(old, new)
    return notebook
