::  Values as text. What has no known type is shown as numbers in brackets.
::
+|  %printing
::  The compiler expands ~& ~| and >a< into cain, and <a> into noah.
++  cain  sell
++  noah  text
++  text  |=(typed=vase `tape`~(ram re (sell typed)))
++  sell
  |=  typed=vase
  ^-  tank
  ::  A noun may be far larger as a tree than in memory, so only this many parts are shown.
  =/  allowance=@  100.000
  |^  -:show
  ++  show
    ^-  [tank allowance=@]
    ?:  =(0 allowance)  [[%leaf "..."] 0]
    =.  allowance  (dec allowance)
    =/  laid  (lay-out (narrow typed))
    ?:  ?=(%leaf -.laid)  [laid allowance]
    =|  shown=(list tank)
    |-  ^-  [tank allowance=@]
    ?~  parts.laid  [[%rose style.laid (flop shown)] allowance]
    =^  part  allowance  show(typed i.parts.laid)
    $(shown [part shown], parts.laid ?:(=([%leaf "..."] part) ~ t.parts.laid))
  ::
  ::  A vase with the one option of its type that its value belongs to.
  ++  narrow
    |=  [whole=type value=*]
    ^-  vase
    =/  options  (options:infer whole)
    =/  depth  ?:(?=([* ~] options) 0 6)
    =/  fitting  (skim options |=(option=type (fits option value depth)))
    =/  known  (skip fitting |=(option=type ?=(?(%noun [%hold *]) option)))
    [?~(known %noun i.known) value]
  ::
  ++  fits
    |=  [option=type value=* depth=@]
    ^-  ?
    =/  inside
      |=  [whole=type value=*]
      |(=(0 depth) (lien (options:infer whole) |=(option=type (fits option value (dec depth)))))
    ?+  option  &
      [%atom *]  &(?=(@ value) =(value (fall q.option value)))
      [%cell *]  &(?=(^ value) (inside p.option -.value) (inside q.option +.value))
      [%core *]  ?=(^ value)
      [%face *]  (inside q.option value)
    ==
  ::
  ++  lay-out
    |=  typed=vase
    ^-  $%([%leaf tape] [%group style=[tape tape tape] parts=(list vase)])
    ?:  ?=([%face *] p.typed)
      [%group ["" ?^(p.p.typed "" (snoc (trip p.p.typed) '=')) ""] ~[[q.p.typed q.typed]]]
    ?@  q.typed  [%leaf (spell p.typed q.typed)]
    ?:  ?=([%core *] p.typed)  [%leaf "<core>"]
    =/  parts  (fields typed)
    ?+    (faces parts)  [%group [" " "[" "]"] parts]
        [%$ %u ~]     [%group [" " "[" "]"] (turn parts unwrap)]
        [%n %l %r ~]  [%group [" " "\{" "}"] (nodes typed ~)]
        [%i %t ~]
      =/  parts  (members typed)
      =/  texts  (turn parts |=(vase `@`?@(q q 0)))
      ?:  (all-of 'tD' parts)  [%leaf (quote '"' texts)]
      ?:  (all-of 'ta' parts)  [%leaf (spud texts)]
      [%group [" " "~[" "]"] parts]
    ==
  ::
  ++  all-of
    |=  [aura=@ parts=(list vase)]
    (levy parts |=(part=vase &(?=([%atom *] p.part) =(aura p.p.part))))
  ::
  ++  faces
    |=  parts=(list vase)
    ^-  (list)
    (turn parts |=(part=vase ?.(?=([%face *] p.part) %$ p.p.part)))
  ::
  ++  unwrap  |=(part=vase `vase`?.(?=([%face *] p.part) part (narrow q.p.part q.part)))
  ::
  ::  The parts of a tuple. A unit, list, tree or core at its end is one part.
  ++  fields
    |=  typed=vase
    ^-  (list vase)
    ?@  q.typed  ~[typed]
    =/  [left=type right=type]  ?:(?=([%cell *] p.typed) +.p.typed [%noun %noun])
    =/  rest  (narrow right +.q.typed)
    :-  (narrow left -.q.typed)
    ?:  ?=([?(%core %face) *] p.rest)  ~[rest]
    =/  more  (fields rest)
    ?:(?=(?([%$ %u ~] [%i %t ~] [%n %l %r ~]) (faces (scag 4 more))) ~[rest] more)
  ::
  ++  members
    |=  typed=vase
    ^-  (list vase)
    =/  parts  (turn (fields typed) unwrap)
    ?.  ?=([* * ~] parts)  ?:(=(~ q.typed) ~ (snip parts))
    [i.parts $(typed i.t.parts)]
  ::
  ++  nodes
    |=  [typed=vase after=(list vase)]
    ^-  (list vase)
    =/  parts  (turn (fields typed) unwrap)
    ?.  ?=([* * * ~] parts)  ?:(=(~ q.typed) after [typed after])
    $(typed i.t.t.parts, after [i.parts $(typed i.t.parts)])
  ::
  ++  spell
    |=  [known=type atom=@]
    ^-  tape
    ?.  ?=([%atom *] known)  (scow %ud atom)
    ?:  =(%f p.known)  ?:(=(0 atom) "%.y" "%.n")
    ?:  =(%tas p.known)  ['%' ?:(=(0 atom) "$" (trip atom))]
    %+  weld  ?:(|(=(~ q.known) =(%n p.known)) "" "%")
    ?:  ?=(?(%t %'tD') p.known)  (quote '\'' (trip atom))
    %+  fall  (write:spelling ?:(=(%$ p.known) %ud p.known) atom)
    "`@{(trip p.known)}`{(scow %ux atom)}"
  ::
  ++  quote
    |=  [mark=@ bytes=(list @)]
    ^-  tape
    :-  mark
    |-  ^-  tape
    ?~  bytes  ~[mark]
    =/  rest  $(bytes t.bytes)
    ?:  |(=(mark i.bytes) =('\\' i.bytes) =(['"' '{'] [mark i.bytes]))  ['\\' i.bytes rest]
    ?.  |((lth i.bytes 32) =(127 i.bytes))  [i.bytes rest]
    ['\\' (weld (slag 3 (scow %ux (add 0x100 i.bytes))) rest)]
  --
::
