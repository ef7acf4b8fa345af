::  Running Nock so that a crash is a value.
::
+|  %virtual
::  A product, the path that a scry is blocked on, or a trace from the inside out.
+$  tone  $%([%0 product=*] [%1 block=*] [%2 trace=(list [@ta *])])
+$  toon  $%([%0 p=*] [%1 p=*] [%2 p=(list tank)])
::
++  mink
  ~/  %mink
  |=  [[subject=* formula=*] scry=$-(^ (unit (unit)))]
  =|  trace=(list [@ta *])
  |^  ^-  tone
      ?+    formula  crash
          [left=^ right=*]  (after-both formula |=(cell=^ [%0 cell]))
          [%0 axis=@]       (or-crash (part axis.formula subject))
          [%1 value=*]      [%0 value.formula]
          [%2 operands=^]   (after-both operands.formula evaluate)
          [%3 operand=*]    (after operand.formula |=(value=* [%0 .?(value)]))
          [%4 operand=*]    (after operand.formula |=(value=* ?^(value crash [%0 +(value)])))
          [%5 operands=^]   (after-both operands.formula |=([a=* b=*] [%0 =(a b)]))
          [%6 condition=* yes=* no=*]
        %+  after  condition.formula
        |=  answer=*
        ?+(answer crash %0 (evaluate subject yes.formula), %1 (evaluate subject no.formula))
      ::
          [%7 first=* then=*]
        (after first.formula |=(value=* (evaluate value then.formula)))
      ::
          [%8 first=* then=*]
        (after first.formula |=(value=* (evaluate [value subject] then.formula)))
      ::
          [%9 axis=@ core=*]
        (after core.formula |=(core=* (evaluate core [%2 [%0 1] %0 axis.formula])))
      ::
          [%10 [axis=@ patch=*] target=*]
        ?:  =(0 axis.formula)  crash
        %+  after-both  [target.formula patch.formula]
        |=([target=* patch=*] (or-crash (edit axis.formula target patch)))
      ::
          [%11 @ body=*]  (evaluate subject body.formula)
          [%11 [tag=@ clue=*] body=*]
        %+  after  clue.formula
        |=  clue=*
        =?  trace  ?=(?(%hand %hunk %lose %mean %spot) tag.formula)
          [[tag.formula clue] trace]
        (evaluate subject body.formula)
      ::
          [%12 operands=^]
        %+  after-both  operands.formula
        |=  [reference=* path=*]
        =/  answer  (scry reference path)
        ?~  answer  [%1 path]
        ?~(u.answer [%2 [%hunk reference path] trace] [%0 u.u.answer])
      ==
  ::
  ++  crash  `tone`[%2 trace]
  ++  or-crash  |=(maybe=(unit) `tone`?~(maybe crash [%0 u.maybe]))
  ++  evaluate  |=([on=* code=*] `tone`^$(subject on, formula code))
  ++  after
    |=  [code=* then=$-(* tone)]
    ^-  tone
    =/  outcome  (evaluate subject code)
    ?.(?=(%0 -.outcome) outcome (then product.outcome))
  ::
  ++  after-both
    |=  [[left=* right=*] then=$-(^ tone)]
    (after left |=(a=* (after right |=(b=* (then a b)))))
  ::
  ++  part
    |=  [axis=@ whole=*]
    ^-  (unit)
    ?:  =(1 axis)  `whole
    ?:  |(=(0 axis) ?=(@ whole))  ~
    $(axis (mas axis), whole ?:(=(2 (cap axis)) -.whole +.whole))
  ::
  ++  edit
    |=  [axis=@ whole=* patch=*]
    ^-  (unit)
    ?:  =(1 axis)  `patch
    ?@  whole  ~
    ?:  =(2 (cap axis))  (bind $(axis (mas axis), whole -.whole) (late +.whole))
    (bind $(axis (mas axis), whole +.whole) (lead -.whole))
  --
::
::  Renders a trace as tanks.
++  mook
  |=  outcome=tone
  ^-  toon
  ?.  ?=(%2 -.outcome)  outcome
  :-  %2
  %+  murn  trace.outcome
  |=  [tag=@ta clue=*]
  ^-  (unit tank)
  ?+    tag  ~
      %hand  `[%leaf (scow %ux (mug clue))]
      %hunk  ?@(clue ~ (bind ((soft path) +.clue) smyt))
      ?(%lose %mean)
    ?@  clue  `[%leaf (trip clue)]
    `(fall (biff (mack clue -.clue) (soft tank)) [%leaf "(no message)"])
  ::
      %spot
    %+  bind  ((soft spot) clue)
    |=  [file=path from=[@ @] to=[@ @]]
    =/  place  |=([line=@ column=@] "[{(scow %ud line)} {(scow %ud column)}]")
    [%rose [":" "" ""] ~[(smyt file) [%leaf "<{(place from)}.{(place to)}>"]]]
  ==
::
++  mock  |=([code=[* *] scry=$-(^ (unit (unit)))] `toon`(mook (mink code scry)))
++  mack
  |=  code=[* *]
  ^-  (unit)
  =/  outcome  (mink code |=(^ ~))
  ?.(?=(%0 -.outcome) ~ `product.outcome)
::
::  Kicks a trap, passing its scries on to whoever answers them outside.
++  attempt
  |=  work=*
  ^-  tone
  (mink [work %9 2 %0 1] |=(question=^ ``.*(question [%12 [%0 2] %0 3])))
::
::  A product from mink has no type, so these two kick the trap again once it is
::  known to be safe. Their jets do not.
++  mole
  ~/  %mole
  |*  work=(trap)
  ^-  (unit _$:work)
  ?.(=(%0 -:(attempt work)) ~ `$:work)
::
::  When the jet meets a crash, it counts on the next virtualised call being this one.
++  mule
  ~/  %mule
  |*  work=(trap)
  ^-  (each _$:work tang)
  =/  outcome  (mook (attempt work))
  ?-  -.outcome
    %0  [%& $:work]
    %1  [%| ~[(fall (bind ((soft path) p.outcome) smyt) [%leaf "blocked"])]]
    %2  [%| p.outcome]
  ==
::
++  soft  |*(shape=$-(* *) |=(value=* (mole |.((shape value)))))
++  slum  |=(call=[gate=* sample=*] .*(call [%9 2 %10 [6 %0 3] %0 2]))
::
::  Prints tanks, and gives a gate that passes its argument through.
++  slog
  =|  pri=@
  |=  tanks=tang
  ^+  same
  ?~(tanks same ~>(%slog.[pri i.tanks] $(tanks t.tanks)))
::
::  Crashes with tanks as the trace.
++  mean  |=(tanks=tang ^+(!! ?~(tanks !! ~_(i.tanks $(tanks t.tanks)))))
::
