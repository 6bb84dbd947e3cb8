"""The TA's side: from the course site's download to its gradebook.

Three words are kept apart. A *result* is what the autograder found in one attempt. A *mark* is
what a person gave. A *grade* is the two together, under the term's policy.
"""
