"""A GTK 3 window with one control of each kind. `rows` shows 10,000 rows instead, and `questions` a tall form."""
import os
import sys

import gi

gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, GLib, Gtk

Gdk.set_program_class("gtk-form")
window = Gtk.Window(title="Stock" if "rows" in sys.argv else "Order", default_width=420)
box = Gtk.Box(orientation="vertical", spacing=4)
status = Gtk.Label(label="Ready")
say = status.set_text


def add(*widgets):
    row = Gtk.Box(spacing=4)
    for widget in widgets:
        row.pack_start(widget, True, True, 0)
    box.add(row)


def labelled(text, widget):
    add(Gtk.Label(label=text, mnemonic_widget=widget), widget)
    return widget


def button(text, clicked, **properties):
    widget = Gtk.Button(label=text, **properties)
    widget.connect("clicked", lambda _: clicked())
    return widget


def confirm():
    dialog = Gtk.MessageDialog(transient_for=window, modal=True, text="Send the order?", buttons=Gtk.ButtonsType.YES_NO)
    say("Sent" if dialog.run() == Gtk.ResponseType.YES else "Kept")
    dialog.destroy()


def rows():
    store = Gtk.ListStore(str, str)
    for number in range(1, 10_001):
        store.append([f"Part {number}", f"{number % 97} left"])
    view = Gtk.TreeView(model=store)
    for index, title in enumerate(["Article", "Count"]):
        view.append_column(Gtk.TreeViewColumn(title, Gtk.CellRendererText(), text=index))
    view.connect("row-activated", lambda _, path, __: say(f"Opened {store[path][0]}"))
    add(Gtk.ScrolledWindow(child=view, min_content_height=300))


def questions():
    column = Gtk.Box(orientation="vertical")
    for number in range(1, 61):
        column.add(button(f"Question {number}", lambda number=number: say(f"Asked {number}")))
    add(Gtk.ScrolledWindow(child=column, min_content_height=300))


def form():
    name = labelled("Name", Gtk.Entry())
    name.connect("activate", lambda _: say(f"Entered {name.get_text()}"))
    labelled("Code", Gtk.Entry(max_length=4))
    pin = labelled("PIN", Gtk.Entry(visibility=False))
    pin.connect("changed", lambda _: say(f"PIN of {len(pin.get_text())}"))
    count = labelled("Quantity", Gtk.SpinButton.new_with_range(1, 99, 1))
    count.connect("value-changed", lambda _: say(f"Quantity {count.get_value_as_int()}"))
    labelled("Volume", Gtk.Scale.new_with_range(Gtk.Orientation.HORIZONTAL, 0, 10, 1))
    delivery = labelled("Delivery", Gtk.ComboBoxText())
    for option in ["Standard", "Express", "Pick up"]:
        delivery.append_text(option)
    delivery.set_active(0)
    add(Gtk.CheckButton(label="Gift wrap"), button("Pay", print, sensitive=False), button("Send…", confirm))

    menu = Gtk.Menu()
    item = Gtk.MenuItem(label="Polish")
    item.connect("activate", lambda _: say("Polished"))
    menu.append(item)
    menu.show_all()
    apple = button("Apple", lambda: say("Apple clicked"))
    apple.connect("button-press-event", lambda _, event: event.button == 3 and menu.popup_at_pointer(event))
    apple.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
    apple.drag_source_add_text_targets()
    apple.connect("drag-data-get", lambda _, __, data, *___: data.set_text("Apple", -1))
    basket = Gtk.Button(label="Basket")
    basket.drag_dest_set(Gtk.DestDefaults.ALL, [], Gdk.DragAction.COPY)
    basket.drag_dest_add_text_targets()
    basket.connect("drag-data-received", lambda _, __, x, y, data, *___: say(f"{data.get_text()} in the basket"))
    help_button = Gtk.Button(label="Help")
    help_button.connect("enter-notify-event", lambda *_: say("Over help"))
    add(apple, basket, help_button)

    def only_from_keys(entry, *_):
        if Gtk.get_current_event() is None:
            entry.stop_emission_by_name("insert-text")

    labelled("Keys only", Gtk.Entry()).connect("insert-text", only_from_keys)


rows() if "rows" in sys.argv else questions() if "questions" in sys.argv else form()
box.add(status)
window.add(box)
window.set_keep_above("above" in sys.argv)
window.move(int(os.environ.get("LEFT", 300)), 40)
window.connect("destroy", Gtk.main_quit)
window.show_all()
if "aside" in sys.argv:
    GLib.timeout_add(300, lambda: window.move(-200, 40))
Gtk.main()
