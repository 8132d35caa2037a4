"""Whatever leans on nbgrader's internals. Check this folder when nbgrader's version changes.

gradebook   its database's tables, a whole class at a time
save_cells  its copy of an assignment's cells
converters  its steps from source to release, and the way into its commands
exchange    its collector
paths       the course's path in its glob patterns and its database URL
"""
