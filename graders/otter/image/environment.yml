# Otter's Dockerfile needs this file. setup.sh does not read it.
