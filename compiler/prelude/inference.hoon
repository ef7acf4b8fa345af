::  A sketch of type inference.
::
::  The type of a call, or of a mold such as tape, is held: it is the syntax of
::  an arm, and the subject to read that against. To print such a value, this
::  reads the common runes. It checks nothing, and does not narrow a type by a test.
::
+|  %inference
++  infer
  ::  Each hold that is opened in order to open another spends some fuel. A guess
  ::  is that changing a wing leaves its type as it was.
  |_  [fuel=_40 may-guess=?]
  ++  unknown  `type`[%hold %void ~]
  ++  loobean  (either [%atom %f `0] [%atom %f `1])
  ++  either  |=([a=type b=type] `type`?:(|(=(a b) =(%void b)) a [%fork a [b ~ ~] ~]))
  ++  any-of  |=(types=(list type) `type`?~(types %void (either i.types $(types t.types))))
  ++  items  |=(raw=* `(list)`?@(raw ~ [-.raw $(raw +.raw)]))
  ++  tuple
    |=  types=(list type)
    ^-  type
    ?~(types %void ?~(t.types i.types [%cell i.types $(types t.types)]))
  ::
  ::  What a type may be, with no fork, hint or hold outermost but the unknown one.
  ++  options
    |=  whole=type
    ~+
    =|  opened=(list type)
    |-  ^-  (list type)
    ?+    whole  ~[whole]
        %void      ~
        [%hint *]  $(whole q.whole)
        [%fork *]  (zing (turn ~(tap in p.whole) |=(option=type ^$(whole option))))
        [%hold *]
      ?^  (find ~[whole] opened)  ~
      ?:  |(=(0 fuel) =(unknown whole) (gth (lent opened) 24))  ~[unknown]
      $(opened [whole opened], whole (play(fuel (dec fuel)) p.whole q.whole))
    ==
  ::
  ++  bare-options
    |=  whole=type
    ^-  (list type)
    %-  zing
    %+  turn  (options whole)
    |=(option=type ?.(?=([%face *] option) ~[option] ^$(whole q.option)))
  ::
  ++  part
    |=  [whole=type axis=@]
    ^-  type
    ?:  (lte axis 1)  whole
    =/  is-head  =(2 (cap axis))
    %-  any-of
    %+  turn  (bare-options whole)
    |=  option=type
    ?+  option  option
      [%atom *]  %void
      [%cell *]  (part ?:(is-head p.option q.option) (mas axis))
      [%core *]  ?:(is-head %noun (part p.option (mas axis)))
    ==
  ::
  ::  A core of one arm, or of chapters of them.
  ++  core-of
    |=  [kind=?(%dry %wet) payload=type chapters=*]
    ^-  type
    [%core payload [~ kind %gold] payload ~ chapters]
  ::
  ++  one-arm  |=(body=* [[%$ ~ [%$ body] ~ ~] ~ ~])
  ++  arm-named
    |=  [name=* chapters=*]
    ^-  (unit)
    ?.  ?=([[* * arms=*] left=* right=*] chapters)  ~
    =/  arms  arms.chapters
    |-  ^-  (unit)
    ?.  ?=([[name=* body=*] left=* right=*] arms)
      (clap ^$(chapters left.chapters) ^$(chapters right.chapters) head)
    ?:  =(name name.arms)  `body.arms
    $(arms ?:((gor name name.arms) left.arms right.arms))
  ::
  ::  Looks for a face or an arm, past so many others of that name. If there is
  ::  none, it gives how many are still to be passed.
  ++  search
    |=  [whole=type name=* skips=@]
    ^-  (each type @)
    =/  results
      %+  turn  (options whole)
      |=  option=type
      ^-  (each type @)
      ?+    option  [%| skips]
          [%hold *]  [%& unknown]
          [%face *]
        ?^  p.option  (search q.option name skips)
        ?.  =(name p.option)  [%| skips]
        ?:(=(0 skips) [%& q.option] [%| (dec skips)])
      ::
          [%cell *]
        =/  result  (search p.option name skips)
        ?:(?=(%& -.result) result (search q.option name p.result))
      ::
          [%core *]
        =/  body  (arm-named name chapters.r.q.option)
        ?~  body  (search p.option name skips)
        ?.  =(0 skips)  (search p.option name (dec skips))
        =?  p.option  ?=(%dry kind.p.q.option)  q.q.option
        [%& %hold option u.body]
      ==
    =/  found  (murn results |=(result=(each type @) ?.(?=(%& -.result) ~ `p.result)))
    ?^(found [%& (any-of found)] ?~(results [%| skips] i.results))
  ::
  ++  follow
    |=  [subject=type wing=*]
    ^-  type
    ?@  wing  subject
    =/  [limb=* whole=type]  [-.wing $(wing +.wing)]
    =/  named
      |=  [name=* skips=@]
      =/  result  (search whole name skips)
      ?:(?=(%& -.result) p.result unknown)
    ?+  limb  unknown
      @                      (named limb 0)
      [%& axis=@]            (part whole axis.limb)
      [%| skips=@ ~ name=@]  (named name.limb skips.limb)
      [%| @ ~]               (unnamed whole)
    ==
  ::
  ++  unnamed  |=(whole=type `type`?+(whole whole [%face *] q.whole, [%hint *] $(whole q.whole)))
  ::
  ::  A core with a new sample, which takes on the faces of the old.
  ++  with-sample
    |=  [door=type sample=type]
    ^-  type
    %-  any-of
    %+  turn  (bare-options door)
    |=  core=type
    ^-  type
    ?.  ?=([%core *] core)  unknown
    ?:  ?=(%dry kind.p.q.core)  core
    =/  formal  (part q.q.core 2)
    =;  renamed=type  core(p [%cell renamed (part p.core 3)])
    |-  ^-  type
    ?+  formal  sample
      [%hint *]  $(formal q.formal)
      [%face *]  [%face p.formal $(formal q.formal, sample (unnamed sample))]
      [%cell *]  :+  %cell  $(formal p.formal, sample (part sample 2))
                 $(formal q.formal, sample (part sample 3))
    ==
  ::
  ++  play
    |=  [subject=type code=*]
    ^-  type
    =/  of  |=(code=* (play subject code))
    =/  all  |=(codes=* (turn (items codes) of))
    =/  cases  |=(cases=* (any-of (turn (items cases) |=(case=* (of +.case)))))
    =/  push  |=([value=type body=*] (play [%cell value subject] body))
    =/  pull
      |=  [wing=* door=* samples=*]
      (follow ?@(samples (of door) (with-sample (of door) (tuple (all samples)))) wing)
    =/  gate
      |=  [kind=?(%dry %wet) sample=type body=*]
      (core-of kind [%cell sample subject] (one-arm body))
    ?+    code  unknown
        [left=^ right=*]                [%cell (of left.code) (of right.code)]
        [%$ axis=@]                     (part subject axis.code)
        [%limb name=*]                  (follow subject ~[name.code])
        [%wing wing=*]                  (follow subject wing.code)
        [%cncb wing=* *]                (follow subject wing.code)
        [%cnts wing=* changes=*]
      =/  unchanged  (follow subject wing.code)
      =/  is-dry-loop  &(=(~[%$] wing.code) ?=([%hold [%core * [* %dry *] *] *] unchanged))
      ?:(|(may-guess is-dry-loop =(~ changes.code)) unchanged unknown)
    ::
        [%bust base=*]                  (example subject %base base.code)
        [%rock aura=@ value=@]          [%atom aura.code `value.code]
        [%sand %f @]                    loobean
        [%sand aura=@ @]                [%atom aura.code ~]
        [?(%knit %tell) *]              (example subject %like ~[%tape] ~)
        [?(%lost %zpzp) *]              %void
        [%dtls *]                       [%atom %$ ~]
        [%dttr *]                       %noun
        [?(%dtts %dtwt %wtbr %wtpm %wtts %wtzp) *]  loobean
    ::
        [%clhp parts=*]                 (of parts.code)
        [%clls a=* b=* c=*]             (tuple (all ~[a.code b.code c.code]))
        [%clkt a=* b=* c=* d=*]         (tuple (all ~[a.code b.code c.code d.code]))
        [%cltr parts=*]                 (tuple (all parts.code))
        [%clsg parts=*]                 (tuple (snoc (all parts.code) [%atom %n `0]))
    ::
        [%cncl gate=* samples=*]        (pull ~[%$] gate.code samples.code)
        [%cnhp gate=* a=*]              (pull ~[%$] gate.code ~[a.code])
        [%cnls gate=* a=* b=*]          (pull ~[%$] gate.code ~[a.code b.code])
        [%cnkt gate=* a=* b=* c=*]      (pull ~[%$] gate.code ~[a.code b.code c.code])
        [%mccl gate=* a=* b=* *]        (pull ~[%$] gate.code ~[a.code b.code])
        [%cnsg wing=* door=* samples=*]  (pull wing.code door.code samples.code)
        [%mcsg * rule=* ~]              (of rule.code)
        [%mcsg glue=* rule=* rest=*]
      =/  parts  ~[[%cncl rule.code ~] [%mcsg glue.code rest.code]]
      (gate %dry %noun %tsgr [%$ 7] %cncl glue.code parts)
    ::
        [%brts spec=* body=*]           (gate %dry (example subject spec.code) body.code)
        [%brtr spec=* body=*]           (gate %wet (example subject spec.code) body.code)
        [%brcl sample=* body=*]         (gate %dry (of sample.code) body.code)
        [%brbc names=* spec=*]
      =/  face  |=(name=* `type`?^(name unknown [%face name %noun]))
      (gate %wet (tuple (turn (items names.code) face)) %ktcl spec.code)
    ::
        [%brdt body=*]                  (core-of %dry subject (one-arm body.code))
        [%brhp body=*]                  (play (of %brdt body.code) body.code)
        [%brcn * arms=*]                (core-of %dry subject arms.code)
        [%brpt * arms=*]                (core-of %wet subject arms.code)
        [%brcb spec=* ~ arms=*]         (of %tsbr spec.code %brcn ~ arms.code)
        [%brkt body=* arms=*]
      (play (of %brcn ~ -:(one-arm body.code) arms.code ~) body.code)
    ::
        [%kttr spec=*]                  (example subject spec.code)
        [?(%kthp %mcmc %zpgl) spec=* *]  (example subject spec.code)
        [%ktls example=* *]             (of example.code)
        [%ktts skin=* value=*]          (dress subject skin.code (of value.code))
        [%ktcl %dbug * spec=*]          (of %ktcl spec.code)
        [%ktcl %like wing=* ~]          (follow subject wing.code)
        [%ktcl spec=*]                  (gate %dry %noun %tsgr [%$ 7] %kttr spec.code)
    ::
        [%tsgr first=* body=*]          (play (of first.code) body.code)
        [%tsgl body=* first=*]          (play (of first.code) body.code)
        [%tsls value=* body=*]          (push (of value.code) body.code)
        [%tshp body=* value=*]          (push (of value.code) body.code)
        [%tsbr spec=* body=*]           (push (example subject spec.code) body.code)
        [%tsfs skin=* value=* body=*]   (push (of %ktts skin.code value.code) body.code)
        [%tsmc skin=* body=* value=*]   (push (of %ktts skin.code value.code) body.code)
        [%tskt skin=* * value=* body=*]
      (push (of %ktts skin.code %tsgr value.code %$ 2) body.code)
    ::
        [?(%wtcl %wtdt %wtkt %wtpt %wtsg) * a=* b=*]  (either (of a.code) (of b.code))
        [%wthp * cases=*]               (cases cases.code)
        [%wtls * default=* cases=*]     (either (of default.code) (cases cases.code))
    ::
    ::  The rest have the type of their last part.
        [?(%ktbr %ktsg %ktwt) body=*]   (of body.code)
        [?(%sgpm %tsdt) * * body=*]     (of body.code)
        [?(%sgcn %sgwt %tswt) * * * body=*]  (of body.code)
        [?(%dbug %note %sgbr %sgcb %sgfs %sggr %sgls %wtgl %wtgr) * body=*]  (of body.code)
    ==
  ::
  ::  A value's type, once it is bound to a pattern of faces.
  ++  dress
    |=  [subject=type skin=* value=type]
    ^-  type
    ?+  skin  unknown
      @                          [%face skin value]
      [%base *]                  value
      [%name name=@ rest=*]      [%face name.skin $(skin rest.skin)]
      [%spec spec=* rest=*]      $(skin rest.skin, value (example subject spec.skin))
      [?(%dbug %help) * rest=*]  $(skin rest.skin)
      [%cell a=* b=*]            :+  %cell  $(skin a.skin, value (part value 2))
                                 $(skin b.skin, value (part value 3))
    ==
  ::
  ::  The type that a structure describes.
  ++  example
    |=  [subject=type spec=*]
    ^-  type
    =/  of  |=(spec=* (example subject spec))
    =/  product  |=(mold=* (play subject %tsgr mold %limb %$))
    ?+  spec  unknown
      [%base %noun]              %noun
      [%base %cell]              [%cell %noun %noun]
      [%base %flag]              loobean
      [%base %null]              [%atom %n `0]
      [%base %atom aura=@]       [%atom aura.spec ~]
      [%leaf aura=@ value=@]     [%atom aura.spec `value.spec]
      [%like wing=* ~]           (product %wing wing.spec)
      [%like wing=* core=* ~]    (product %tsgr [%wing core.spec] %wing wing.spec)
      [%make builder=* specs=*]  (product %cncl builder.spec (turn (items specs.spec) (lead %ktcl)))
      [%bccb code=*]             (play subject code.spec)
      [%bccl specs=*]            (tuple (turn (items specs.spec) of))
      [%bcts skin=* rest=*]      (dress subject skin.spec (of rest.spec))
      [%bcbr rest=* *]           (of rest.spec)
      [?(%bccn %bcwt) specs=*]   (any-of (turn (items specs.spec) of))
      [?(%bckt %bcpt) a=* b=*]   (either (of a.spec) (of b.spec))
      [?(%bcls %bcsg %dbug %gist %made %name) * rest=*]  (of rest.spec)
    ==
  --
::
