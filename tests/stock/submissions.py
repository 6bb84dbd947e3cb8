"""Changes to the solved notebooks, each with the points that stock Otter then takes off."""

DROP, MINUTES = "trips = trips.dropna()", "trips['seconds'] / 60"
UNITS = "/ np.std(values)"

BIKES = {
    "right": ([], {}),
    "rows kept": ([(DROP, "trips = trips.copy()")], {"q1.1": 2}),
    "hours for minutes": ([(MINUTES, f"{MINUTES} / 60")], {"q1.2": 1.5, "q1.3": 1}),
    "an error ends its cell": ([(MINUTES, f"{MINUTES}; 1 / 0")], {"q1.2": 0.5}),
    "variance": ([(UNITS, "/ np.var(values)")], {"q4.1": 1, "q4.2": 2}),
    "another exception": ([("raise ValueError", "raise TypeError")], {"q4.1": 1}),
    "prints": (
        [("    if len(values)", "    print(1)\n    if len(values)")],
        {"q4.1": 2, "q4.2": 2},
    ),
    "displays": ([("    if len(values)", "    display(1)\n    if len(values)")], {}),
    "own seed": ([("answer = [np", "np.random.seed(1)\nanswer = [np")], {"q5": 2}),
    "syntax error": ([("def correlation(x, y):", "def correlation(x, y)")], {"q4.2": 2}),
    "no check, and the name is reused": ([('grader.check("q5")', "")], {"q5": 3}),
    "checked again too late": ([("answer = None", 'answer = 1\ngrader.check("q5")')], {"q5": 3}),
    "check in a comment": ([("answer = None", '# grader.check("q5")')], {}),
    "reused after the check": ([('grader.check("q1.3")', 'grader.check("q1.3"); answer = 0')], {}),
    "an error before the check": (
        [
            ('grader.check("q7")', 'ax, old = 0, ax\n1 / 0\ngrader.check("q7")'),
            ("answer = None", "ax = old"),
        ],
        {},
    ),
}
DICE = {
    "right": ([], {}),
    "six dice": ([("7, 5)", "7, 6)")], {"q1": 3, "q2": 4}),
    "four sides": ([("1, 7, 5)", "1, 5, 5)")], {"q1": 2, "q2": 4}),
    "mean": ([("rolls.sum()", "rolls.mean()")], {"q2": 4}),
}
