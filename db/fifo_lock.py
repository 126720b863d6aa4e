"""A lock that serves threads in the order of their arrival, which Python's own does not."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Lock


class FifoLock:
    def __init__(self) -> None:
        self._places: deque[Event] = deque()
        self._guard = Lock()

    @property
    def waiting(self) -> int:
        """How many threads stand behind the one whose turn it is."""
        return max(0, len(self._places) - 1)

    @contextmanager
    def turn(self) -> Iterator[None]:
        place = Event()
        try:
            with self._guard:
                self._places.append(place)
                self._places[0].set()
            place.wait()
            yield
        finally:
            with self._guard:
                self._places.remove(place)
                if self._places:
                    self._places[0].set()
