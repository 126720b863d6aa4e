"""One module for each kind of job, named after it. Import heavy code inside `run`.

A module has:

- `TITLE`: its name in the app, marked with `N_`.
- `Params`: a pydantic model of its options.
- `run(workspace, params, progress)`: does the work and returns a JSON-able dict. It must be safe
  to run again after being killed.
- optionally `due(workspace)`: the `Params` to start with by itself now, or None. The worker asks
  every few seconds while no job of this kind is waiting or running, so it must be cheap.
"""
