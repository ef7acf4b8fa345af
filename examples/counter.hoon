::  A NockApp kernel that counts.
::
::      fletch poke examples/counter.hoon %inc %inc '[%add 40]'
::      fletch peek examples/counter.hoon /count
::
/=  *  /common/wrapper
=>  |%
    +$  state  [%0 count=@ud]
    +$  cause  $@(?(%inc %stop) [%add amount=@ud])
    ++  moat   (keep state)
    --
%-  (moat |)
^-  fort:moat
|_  now=state
::  Takes over the state that an earlier build saved.
++  load  |=(old=state old)
::
++  peek
  |=  =path
  ^-  (unit (unit *))
  ?+  path  ~
    [%count ~]  ``count.now
  ==
::
::  Gives an event's effects, and the state after it.
++  poke
  |=  event=ovum
  ^-  [(list *) state]
  =/  =cause  ~|('unknown cause' (cause cause.input.event))
  ?:  ?=(%stop cause)  [~[[%exit 0]] now]
  =.  count.now  (add count.now ?@(cause 1 amount.cause))
  [~[[%count count.now]] now]
--
