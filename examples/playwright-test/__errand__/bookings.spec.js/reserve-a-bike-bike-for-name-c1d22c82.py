# errand-script: 1
# task: Reserve a {{ bike }} bike for {{ name }}.

bike = "Cargo"
name = "Maya Lind"

type(control("textbox", "Name"), name)
select(control("combobox", "Bike"), bike)
click(control("button", "Reserve"))
thank_you_maya_lind = text(f"Thank you, {name}", like=". {}")
done(thank_you_maya_lind)
