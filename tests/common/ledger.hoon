::  A kernel with a state of any size, which every event leaves its mark on.
::
/=  *  /common/wrapper
=>  |%
    +$  state  [%0 edition=@ud digest=@ entries=(map @ *) kept=*]
    +$  cause
      $%  [%put key=@ value=*]
          [%fill from=@ keys=@ items=@]
          [%stamp ~]
          [%clear ~]
          [%keep ~]
          [%crash ~]
      ==
    ++  moat     (keep state)
    ++  edition  1
    ::
    ::  A gate that only an event registers.
    ++  late
      |=  step=@
      ~%  %late  ..add  ~
      |=(number=@ (add number step))
    --
%-  (moat |)
^-  fort:moat
|_  now=state
++  load  |=(old=state old(edition edition))
::
++  peek
  |=  =path
  ^-  (unit (unit *))
  ?+  path  ~
    [%edition ~]   ``edition.now
    [%digest ~]    ``digest.now
    [%get @ ~]     `(~(get by entries.now) i.t.path)
    [%mug @ ~]     ``(mug (~(get by entries.now) i.t.path))
    [%same @ @ ~]  ``=((~(get by entries.now) i.t.path) (~(get by entries.now) i.t.t.path))
    [%call @ ~]    ``.*(kept.now [9 2 10 [6 1 i.t.path] 0 1])
  ==
::
++  poke
  |=  event=ovum
  ^-  [(list *) state]
  =/  =cause  (cause cause.input.event)
  =.  digest.now  (mug [digest.now cause])
  :-  ~[[%digest digest.now]]
  ?-    -.cause
      %put    now(entries (~(put by entries.now) key.cause value.cause))
      %stamp  now(digest (mug [digest.now now.input.event eny.input.event]))
      %clear  now(entries ~)
      %keep   now(kept (late 7))
      %crash  ~|('asked to crash' !!)
      %fill
    =/  [key=@ left=@]  [from.cause keys.cause]
    |-  ^-  state
    ?:  =(0 left)  now
    =/  value  (gulf key (add key items.cause))
    $(key +(key), left (dec left), entries.now (~(put by entries.now) key value))
  ==
--
