/** GTK 4 gives a widget with no name that of its class, and says a button's label twice. */
export const gtk4Name = (name: string): string => name.replace(/^(?:Gtk|Adw)[A-Z]\w+$/, '').replace(/^(.+) \1$/, '$1');
