"""What is on the screen, as the accessibility bus tells it, and the keyboard and the mouse.

Nothing here waits for a time to pass. It waits for a condition, for as long as a very busy machine
could need.
"""

import functools
import os
import re
import subprocess
import time
from dataclasses import dataclass

import gi

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402

PATIENCE_SECONDS = int(os.environ.get("PLATEAU_PATIENCE", "60"))
POLL_SECONDS = 0.2
CROWDED_ROLES = ("tree table", "page tab list")


@functools.cache
def bus():
    names = "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress"
    (address,) = Gio.bus_get_sync(Gio.BusType.SESSION).call_sync(*names, None, None, 0, GLib.MAXINT)
    flags = Gio.DBusConnectionFlags
    return Gio.DBusConnection.new_for_address_sync(
        address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
    )


def ask_all(widgets, method, signature="()", *arguments):
    """Sends every call before it waits for any answer. One by one, as libatspi does it, a walk
    through the window costs thousands of turns of a busy scheduler."""
    interface, member = (method if "org." in method else f"org.a11y.atspi.{method}").rsplit(".", 1)
    parameters = GLib.Variant(signature, arguments)
    results = {}

    def keep(connection, result, position):
        results[position] = result

    for position, widget in enumerate(widgets):
        call = widget.owner, widget.path, interface, member, parameters
        bus().call(*call, None, 0, PATIENCE_SECONDS * 1000, None, keep, position)
    while len(results) < len(widgets):
        GLib.MainContext.default().iteration(True)
    return [bus().call_finish(results[position]).unpack() for position in range(len(widgets))]


def read_all(widgets, name):
    interface, key = f"org.a11y.atspi.{name}".rsplit(".", 1)
    answers = ask_all(widgets, "org.freedesktop.DBus.Properties.Get", "(ss)", interface, key)
    return [value for (value,) in answers]


def wait_for(condition, what, patience=PATIENCE_SECONDS):
    """Returns the first true value of condition(). A widget may go while it is being looked at."""
    deadline = time.monotonic() + patience
    while (started := time.monotonic()) < deadline:
        try:
            if result := condition():
                return result
        except GLib.Error:
            pass
        # Looking costs the program time too.
        time.sleep(max(POLL_SECONDS, (time.monotonic() - started) / 2))
    raise TimeoutError(f"Waited in vain for {what}")


def xdotool(*arguments):
    command = ["xdotool", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip()


roles = {}  # They never change.


@dataclass(frozen=True)
class Widget:
    owner: str
    path: str

    def ask(self, *call):
        return ask_all([self], *call)[0]

    def read(self, name):
        return read_all([self], name)[0]

    @property
    def name(self):
        return self.read("Accessible.Name")

    @property
    def description(self):
        return self.read("Accessible.Description")

    @property
    def parent(self):
        return Widget(*self.read("Accessible.Parent"))

    @property
    def children(self):
        return [Widget(*child) for child in self.ask("Accessible.GetChildren")[0]]

    def has_state(self, state):
        return bool(self.ask("Accessible.GetState")[0][0] & 1 << state)

    @property
    def is_sensitive(self):
        return self.has_state(Atspi.StateType.SENSITIVE)

    @property
    def is_focused(self):
        return self.has_state(Atspi.StateType.FOCUSED)

    @property
    def box(self):
        """Left, top, width and height in the window. GTK warns if asked for those on the screen."""
        return self.ask("Component.GetExtents", "(u)", Atspi.CoordType.WINDOW)[0]

    def descendants(self, skipped_roles=CROWDED_ROLES):
        """In reading order, though they are asked for a generation at a time."""
        families, level = {}, [self]
        while level:
            answers = ask_all(level, "Accessible.GetChildren")
            for parent, (family,) in zip(level, answers, strict=True):
                families[parent] = [Widget(*child) for child in family]
            level = [child for parent in level for child in families[parent]]
            new = [widget for widget in level if widget not in roles]
            for widget, (role,) in zip(new, ask_all(new, "Accessible.GetRole"), strict=True):
                roles[widget] = Atspi.role_get_name(Atspi.Role(role))
            level = [widget for widget in level if roles[widget] not in skipped_roles]

        def walk(parent):
            for child in families.get(parent, ()):
                yield child
                yield from walk(child)

        return list(walk(self))

    def search(self, role, pattern=""):
        """Returns the widgets whose role matches one regular expression, and name another."""
        found = [widget for widget in self.descendants() if re.fullmatch(role, roles[widget])]
        names = read_all(found, "Accessible.Name")
        unworded = [name for name in names if "⟦" in name]
        assert not unworded, f"A parameter is named by its key: {unworded}"
        return [each for each, name in zip(found, names, strict=True) if re.search(pattern, name)]

    def enclosing(self, role):
        return self if roles.get(self) == role else self.parent.enclosing(role)

    def labels(self):
        found = [widget for widget in self.descendants(()) if roles[widget] == "label"]
        return read_all(found, "Accessible.Name")

    def activate(self):
        self.ask("Action.DoAction", "(i)", 0)

    def set_text(self, text):
        self.ask("EditableText.SetTextContents", "(s)", text)


def application(pid):
    daemon = Widget("org.freedesktop.DBus", "/")
    for child in Widget("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root").children:
        if daemon.ask(f"{daemon.owner}.GetConnectionUnixProcessID", "(s)", child.owner) == (pid,):
            return child
    return None
