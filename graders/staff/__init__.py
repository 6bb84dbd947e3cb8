"""The TA's side: from the course site's download to its gradebook.

Three words are kept apart. A *result* is what the autograder found in one attempt. A *mark* is
what a person gave. A *grade* is the two together, under the course's policies.

`record/` stores results, marks and policies. `grades/` works out grades from them, and `book.py`
keeps those grades up to date. The commands and the marking page all work through a `Book`.
"""
