# errand-script: 1
# task: Order a mug for {{ name }}.
# url: http://127.0.0.1:21873

name = "Maya"

type(control("textbox", "Name"), name)
type_secret(control("textbox", "Password"), "SHOP")
click(control("button", "Order"))
order_number = text("Order number")
done(order_number)
