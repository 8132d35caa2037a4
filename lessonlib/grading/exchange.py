"""An exchange that other accounts on the machine cannot write to."""

from pathlib import Path

from nbgrader.exchange.default import ExchangeReleaseAssignment


class PrivateRelease(ExchangeReleaseAssignment):
    """Keep an exchange inside the course folder to its owner.

    An exchange elsewhere is there to be shared, as on a hub, and gets nbgrader's usual modes.
    """

    @property
    def private(self) -> bool:
        return Path(self.root).is_relative_to(self.coursedir.root)

    def ensure_root(self) -> None:
        if self.private:
            self.ensure_directory(self.root, 0o700)
        else:
            super().ensure_root()

    def ensure_directory(self, path: str, mode: int) -> None:
        super().ensure_directory(path, 0o700 if self.private else mode)
