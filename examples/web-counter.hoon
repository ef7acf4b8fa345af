::  A counter that is served over HTTP.
::
::      fletch serve examples/web-counter.hoon --data-dir web
::      curl -X POST localhost:8080/increment
::      curl localhost:8080
::
/=  *  /common/wrapper
=>  |%
    +$  state    [%0 count=@ud]
    +$  octs     [length=@ud bytes=@]
    +$  headers  (list [name=@t value=@t])
    +$  request  [%req id=@ uri=@t method=@t =headers body=(unit octs)]
    +$  effect   [%res id=@ status=@ud =headers body=(unit octs)]
    ++  moat     (keep state)
    ::
    ++  reply
      |=  [id=@ status=@ud text=tape]
      ^-  (list effect)
      =/  body  (crip (weld text "\0a"))
      ~[[%res id status ~[['content-type' 'text/plain']] `[(met 3 body) body]]]
    --
%-  (moat |)
^-  fort:moat
|_  now=state
++  load  |=(old=state old)
::
++  peek
  |=  =path
  ^-  (unit (unit *))
  ?+  path  ~
    [%count ~]  ``count.now
  ==
::
++  poke
  |=  event=ovum
  ^-  [(list effect) state]
  =/  =request  ~|('not a request' (request cause.input.event))
  =/  route  [method.request uri.request]
  ?:  =(['GET' '/'] route)
    [(reply id.request 200 (scow %ud count.now)) now]
  ?:  =(['POST' '/increment'] route)
    =.  count.now  +(count.now)
    [(reply id.request 200 (scow %ud count.now)) now]
  [(reply id.request 404 "not found") now]
--
