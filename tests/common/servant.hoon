::  A kernel that does whatever the tests of hosting need.
::
/=  *  /common/wrapper
=>  |%
    +$  state    [%0 count=@ud waiting=(list @)]
    +$  request  [id=@ uri=@t method=@t headers=* body=(unit [length=@ bytes=@])]
    ++  moat     (keep state)
    ++  forever  |=(turns=@ ^-(@ $(turns +(turns))))
    ++  page     |=([id=@ text=@t] [%res id 200 ~ ~ (met 3 text) text])
    ::
    ++  serve
      |=  [request now=state]
      ^-  [(list *) state]
      ?+  uri  !!
        %'/count'    [~[(page id (crip (scow %ud count.now)))] now]
        %'/inc'      [~[(page id 'ok')] now(count +(count.now))]
        %'/echo'     [~[[%res id 200 ~ body]] now]
        %'/show?a=b'  [~[(page id (jam uri method headers))] now]
        %'/as-told'  [~[[%res id (cue bytes:(need body))]] now]
        %'/no-id'    [~[[%res 0 400 ~ ~]] now]
        %'/crash'    ~|('the secret reason' !!)
        %'/loop'     ~&('looping' [~[(forever 0)] now])
        %'/wait'     [~[[%markdown 'waiting']] now(waiting [id waiting.now])]
        %'/wake'     [(turn [id waiting.now] |=(id=@ (page id 'awake'))) now(waiting ~)]
      ==
    --
%-  (moat &)
^-  fort:moat
|_  now=state
++  load  |=(old=state old)
++  peek  |=(path `(unit (unit *))```count.now)
++  poke
  |=  event=ovum
  ^-  [(list *) state]
  =/  cause  cause.input.event
  ?+  cause  ~|('unknown cause' !!)
    %inc        [~[[%count +(count.now)]] now(count +(count.now))]
    %loop       ~&('looping' [~[(forever 0)] now(count 0)])
    %senses     [~[[wire.event now.input.event eny.input.event]] now]
    [%emit *]   [;;((list *) +.cause) now]
    [%burst @]  [(turn (gulf 1 +.cause) |=(n=@ [%item n])) now]
    [%file *]   [~[[%markdown 'filed'] [%filed +.cause]] now]
    [%req *]    (serve ;;(request +.cause) now)
    [%timer ~]  [?:(=(2 count.now) ~[[%exit 3]] ~) now(count +(count.now))]
  ==
--
