::  Checks for the arms that `fletch test` runs. Each gives a tang, which is empty if all is well.
::
|%
++  expect-eq
  |=  [wanted=vase found=vase]
  ^-  tang
  ?:  =(q.wanted q.found)  ~
  ~[(caption "expected" (sell wanted)) (caption "actual  " (sell found))]
::
++  expect  |=(found=vase (expect-eq !>(&) found))
::
::  The trap must crash. Given some text, a line of its trace must hold that.
++  expect-fail
  |=  [work=(trap) words=(unit tape)]
  ^-  tang
  =/  outcome  (mule work)
  ?:  ?=(%& -.outcome)  ~[leaf+"expected a crash, but there was none"]
  ?~  words  ~
  =/  has-words  |=(line=tank !=(~ (find u.words ~(ram re line))))
  ?:  (lien p.outcome has-words)  ~
  [(caption "expected a crash with" leaf+u.words) p.outcome]
::
++  expect-success
  |=  work=(trap)
  ^-  tang
  =/  outcome  (mule work)
  ?:(?=(%& -.outcome) ~ [leaf+"expected no crash" p.outcome])
::
::  Says which part of a test some failures are from.
++  category
  |=  [name=tape failures=tang]
  ^-  tang
  ?~(failures ~ [leaf+"in {name}:" failures])
::
++  caption  |=([label=tape shown=tank] `tank`[%palm [": " "" "" ""] ~[leaf+label shown]])
--
