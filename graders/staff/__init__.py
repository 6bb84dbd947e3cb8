"""The TA's side: from the course site's download to its gradebook."""
