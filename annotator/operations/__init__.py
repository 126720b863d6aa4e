"""One operation for each use case. Commands, routes, jobs and pages only parse, call and show.

Each module here defines its operations with `@operation`, and imports heavy code inside them.
"""
