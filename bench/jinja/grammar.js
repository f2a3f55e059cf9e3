// Each rule lists its forms, one a line. `$rule` expands another. `‹ ›` and `« »` stand for `{% %}` and `{{ }}` with any
// whitespace control. Where a rule has a blank line, only the forms before it apply at the deepest level.
const RULES = String.raw`
small:
0
1
2
3

size:
4
7
12
25

flag:
true
False

int:
count
zero
$small
-$small
1_000
0x1f
numbers[$small]
numbers.1
stock.a
stock["10"]
users[-1].age

$int + $int
$int - $int * $int
($int - $int) * $int
$int // $size
$int % $size
($int) % -3
$small ** $small ** 2
-$small ** 2
($str)|length
($list)|count
($str)|wordcount
($ints)|sum
users|sum(attribute="age", start=$int)
($int)|abs
($float)|int
"42.9"|int
"x"|int($int)
($int * 25)|round(-1)
($str).count("e")
($str).find("o")
($dict).get("a", $int)
($ints + [$int])|max
($int if $bool else $int)

float:
price
whole
0.5
2.50
1e-5
1.5e17

$int / $size
$float * $int
$float + $float
($float) // $size
($float) % $size
($float)|round
($float)|round($small)
($float)|round(1, "floor")
($float)|round(method="ceil")
($int)|float
(-$float)|abs
" 1.50 "|float

str:
title
text
empty
users[$small % 3].name
words[$small]
"a\tb\\n\u00e9\x41"
'it\'s' " so"
"{{ }} %}"

$str ~ $any
$str + $str
($str) * $small
($str)[$small:]
($str)[:-$small]
($str)[::-2]
($str)[$size:$small:-1]
($str)|upper
($str)|lower
($str)|title
($str)|capitalize
($str)|trim
($str)|trim(" t")
($str)|reverse
($str)|center($size)
($str)|indent
($str)|indent($small, $flag, blank=$flag)
($str)|indent("> ", first=true)
($str)|truncate($size)
($str)|truncate($size, $flag, "…", $small)
($str)|wordwrap($size)
($str)|wordwrap($size, $flag, "/", $flag)
($str)|replace("e", $str)
($str)|replace("", "-", $small)
($str)|urlencode
($dict)|urlencode
($str)|default("none", true)
unknown|default($str)
stock.missing|d($str)
($any)|string
($str)|e ~ ""
($data)|tojson ~ ""
($data)|tojson(indent=$small) ~ ""
($list)|join(", ")
users|join("/", attribute="name")
($strs + ["m"])|min
($strs + [""])|first
($str).strip()
($str).rstrip("\n ")
($str).lstrip()
($str).title()
($str).upper()
($str).replace(" ", "_", $small)
($str).ljust($size, ".")
($str).center($size, "*")
($int)|string|trim
(($int)|string).zfill($size)
($str).removeprefix("  the")
"-".join($strs)
"%s and %r" % ($any, $any)
"%5d|%-6.2f|%03d%%|%x"|format($int, $float, $int, $int)
"%(a)s %(b)+.1e"|format(a=$any, b=$float)
"{} {!r} {{}}".format($any, $any)
"{0:>8.2f} {n:,} {0:g} {0:.0%} {s:*^9}".format($float, n=$int * 1000, s=$str)
($str if $bool else $str)
($str or $str)

bool:
yes
$flag
nothing is none
unknown is defined
users[1].admin is undefined

$int < $int
$int <= $float < $int
$str >= $str
$any == $any
$any != $any
($ints) < ($ints)
$int in $ints
$str not in $str
"a" in $dict
not $any
$bool and $bool or $bool
not $bool or $bool
($int) is odd
($int) is not even
($int) is divisibleby 3
($int) is in($ints)
($int) is ge($int)
($any) is string
($any) is number
($any) is integer
($any) is float
($any) is mapping
($any) is iterable
($any) is sequence
($any) is boolean
($str) is lower
($str).startswith(("F", " "))
($str).endswith("n")
($str).isdigit()
not users[$small % 3].admin
users[1].admin == true

ints:
numbers
blank

[$int, $int,]
range($small)|list
range($size, $small, -2)|list
($ints) + ($ints)
($ints) * $small
($ints)[$small:-1]
($ints)[::-1]
($ints)|sort(reverse=$flag)
($ints)|unique|list
($ints)|reverse|list
($ints)|select("odd")|list
($ints)|reject(">", $int)|list
($ints)|select|list
($strs)|map("length")|list
($dict).values()|list
users|map(attribute="age")|list

strs:
words

[$str, $str]
($str).split()
($str).split("e", $small)
($str).rsplit(none, $small)
($str).splitlines($flag)
($str)|list
($strs)|sort
($strs)|sort(case_sensitive=true)
($strs)|unique|list
($strs)|map("upper")|list
($strs)|map("replace", "p", "b")|list
($dict).keys()|list
($dict)|list
users|selectattr("admin")|map(attribute="name")|list
users|rejectattr("age", "equalto", 31)|map(attribute="city")|list
users|sort(attribute="age,name", reverse=$flag)|map(attribute="name")|list

dict:
stock
{}

{"z": $int, "a": $int }
dict(a=$int, c=$int)

list:
$ints
$strs

($int, $str)
($int,)
($str).partition(" ")
($dict).items()|list
($dict)|items|list
($dict)|dictsort
($dict)|dictsort(by="value", reverse=$flag)
($ints)|batch($small + 1)|list
($ints)|batch(3, "x")|list
($ints)|slice($small + 1, 0)|list
users|groupby("city")
users|map(attribute="admin", default="?")|list

data:
$int
$float
$str
$list
$dict
users
nothing

any:
$int
$float
$str
($bool)
$list
$dict
nothing
shared

text:
word
{ a } % #}
é 😀
$gap

gap:
⏎
␣␣
⏎␣␣⏎
␣

body:
$text$gap

$statement$gap$statement
$gap$statement$text
$statement

statement:
$text

«$any»
«$any»
«$str»
«$bool»
«$str if $bool»
«$int, $any»
‹if $any›$body‹endif›
‹if $bool›$body‹elif $bool›$body‹else›$body‹endif›
‹for item in $list›«item»$loop$body‹endfor›
‹for item in $ints if item > $small›«item»$loop‹else›$body‹endfor›
‹for key, value in ($dict).items()›«key»=«value»$loop‹endfor›
‹for city, group in users|groupby("city")›«city»‹for user in group›«user.name»$loop‹endfor›$loop‹endfor›
‹for group in users|groupby("age")›«group.grouper»«group.list|length»‹endfor›
‹for node in tree recursive›«loop.depth»«node.name»(«loop(node.kids)»)‹endfor›
‹set shared = $data›
‹set a, b = $int, $str›«b»«a»
‹set kept›$body‹endset›«kept»«kept|length»
‹set kept | upper›$body‹endset›«kept»
‹set sum = namespace(n=$int)›‹for n in $ints›‹set sum.n = sum.n + n›‹endfor›«sum.n»
‹set found = []›‹for n in $ints›‹set _ = found.append(n * 2)›‹endfor›«found»
‹set comma = joiner("|")›‹set side = cycler("l", "r")›‹for n in $ints›«comma()»«side.next()»‹endfor›
‹with shared = $data, other = shared›«other»$body‹endwith›
‹filter trim|indent(2)›$body‹endfilter›
‹raw›$gap{{ x }} {% if %}$gap‹endraw›
{# note $gap #}
{#- note -#}
‹macro pair(a, b=$data)›«a»$text«b»‹endmacro›«pair($any)»«pair(b=$any, a=1)|upper»
‹macro rest(a)›«varargs»«kwargs»‹endmacro›«rest(1, $any, k=$any)»
‹macro box()›[«caller($int)»]‹endmacro›‹call(n) box()›«n»$body‹endcall›
$reference

reference:
‹include "part.md"›
‹include ["gone.md", "part.md"]›
‹include "gone.md" ignore missing›
‹import "macros.md" as tools›«tools.tag($any)»«tools.level»
‹from "macros.md" import tag as label, level with context›«label(level)»

loop:
«loop.index»/«loop.length»$gap
«loop.index0»«loop.revindex»«loop.revindex0»
‹if not loop.last›,‹endif›
«"^" if loop.first»«loop.cycle("a", "b")»
«loop.previtem|default("-")»«loop.nextitem is defined»
«loop.changed(loop.index // 2)»

main:
$body$body$body
$body$body$body
‹extends "base.md"›$gap‹set shared = $int›‹block one›$body«super()»‹endblock›$text
‹extends "middle.md"›‹block inner›«super()|upper»$body‹endblock inner›‹block row›«n»«super()»‹endblock›

base:
$text‹block one›$body‹block inner›$body‹endblock›‹endblock›‹for n in $ints›‹block row scoped›«n * 2»‹endblock›‹endfor›«self.inner()»$gap

middle:
‹extends "base.md"›‹block inner›$body«super()»‹endblock›

macros:
‹set level = $small›$text‹macro tag(value)›<«value»$gap«level»>‹endmacro›
`;

export const GRAMMAR = Object.fromEntries(
  RULES.split(/\n(?=\w+:\n)/)
    .filter(Boolean)
    .map((rule) => {
      const [name, ...lines] = rule.trim().split('\n');
      const leaves = lines.includes('') ? lines.slice(0, lines.indexOf('')) : lines;
      return [name.slice(0, -1), { leaves, forms: lines.filter(Boolean) }];
    }),
);
