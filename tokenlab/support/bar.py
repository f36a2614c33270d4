"""tqdm's bar, made to leave nothing behind. In a notebook, importing this loads ipywidgets."""

import os
from typing import Any

from tqdm.auto import notebook_tqdm, std_tqdm, tqdm


class Bar(tqdm):  # type: ignore[misc]
    """However its work ends, a notebook keeps neither a red bar nor a dead widget."""

    output: Any = None  # its place in the notebook

    def __init__(self, **options: Any) -> None:
        hidden = bool(options.get("disable") or os.environ.get("TQDM_DISABLE"))
        options |= {"disable": hidden, "leave": False}
        if hidden or notebook_tqdm is std_tqdm:
            super().__init__(**options)
            return
        from IPython.core.getipython import get_ipython
        from IPython.display import display

        super().__init__(**options, display=False)
        self.output = display(self.container, display_id=True)  # type: ignore[no-untyped-call]
        # After an interrupt, the traceback can keep the loop alive, so that it never closes this.
        self.events = get_ipython().events  # type: ignore[union-attr]
        self.events.register("post_run_cell", self.close)

    def close(self, _result: object = None) -> None:
        output, self.output = self.output, None
        if output:
            output.update({}, raw=True)
            self.events.unregister("post_run_cell", self.close)
            self.total = None  # tqdm keeps a bar that stops short of its total
        super().close()
