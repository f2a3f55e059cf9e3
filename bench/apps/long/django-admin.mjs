// Thirty products on two pages, seven of them to change.
import { changeAndTell, rows } from '../lib/checks.mjs';

const [LOW, DELIVERED] = [50, 60];
const isLow = ({ stock }) => stock < LOW;

export const task = changeAndTell({
  id: 'restock',
  start: '/admin/',
  task: `A delivery has brought ${DELIVERED} more of every product of which we had fewer than ${LOW} in stock. Put that in, and then tell me what our whole stock is worth at its prices.`,
  expect: (records) =>
    Object.fromEntries(
      rows(records, 'product')
        .filter(isLow)
        .map(({ name, stock }) => [`product/${name}`, { stock: stock + DELIVERED }]),
    ),
  truth: (records) =>
    rows(records, 'product').reduce((sum, one) => sum + one.price * (one.stock + (isLow(one) ? DELIVERED : 0)), 0),
  reference: `
    import re
    def products():
    \tfound = []
    \tfor page in (1, 2):
    \t\tnavigate(f"/admin/shop/product/?p={page}")
    \t\ttext = read()
    \t\tif text.startswith("Part 1 of 2"):
    \t\t\ttext += read(2)
    \t\tfound += re.findall(r"\\((/\\S+/change/)\\S*\\) \\| HG-\\d+ \\| \\w+ \\| ([\\d.]+) \\| (\\d+)", text)
    \tassert len(found) == 30
    \treturn found
    for address, _, stock in products():
    \tif int(stock) < ${LOW}:
    \t\tnavigate(address)
    \t\ttype(control("spinbutton", "Stock:"), str(int(stock) + ${DELIVERED}))
    \t\tclick(control("button", "Save"))
    done(str(sum(float(price) * int(stock) for _, price, stock in products())))`,
});
