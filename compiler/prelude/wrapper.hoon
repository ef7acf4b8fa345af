::  Makes a NockApp kernel of a door with the arms load, peek and poke.
::
::  The host finds the kernel's arms by axis, and their names decide their axes.
::  So the outer door has exactly these four: load, wish, peek and poke.
::
|%
+$  wire   path
+$  input  [eny=@ our=@ux now=@da cause=*]
+$  ovum   [=wire =input]
+$  goof   [mote=term =tang]
+$  crud   [=goof =input]
::
++  keep
  |*  state=mold
  =>  |%
      +$  inner-state  state
      +$  outer-state  [%0 desk-hash=(unit @uvI) internal=state]
      ::
      ::  What the application's door must look like.
      +$  fort
        $_  ^|
        |_  inner-state
        ++  load  |~(inner-state *inner-state)
        ++  peek  |~(path *(unit (unit *)))
        ++  poke  |~(ovum *[(list *) inner-state])
        --
      --
  |=  exits-on-crash=?
  |=  application=fort
  |=  build=@uvI
  =/  saved=outer-state  [%0 `build *inner-state]
  |_  outer=_saved
  ++  load
    |=  old=outer-state
    ?>  =(0 -.old)
    ..load(internal.outer (~(load application internal.outer) internal.old))
  ::
  ++  wish  |=(@ ~|('the built-in prelude has no compiler' !!))
  ++  peek
    |=  question=*
    ^-  (unit (unit *))
    (biff ((soft path) question) ~(peek application internal.outer))
  ::
  ++  poke
    |=  [number=@ event=*]
    ^-  [(list *) _..poke]
    =/  after-crash=(list *)  ?:(exits-on-crash ~[[%exit 0]] ~)
    ?:  ?=([[%$ %arvo ~] *] event)
      =/  report  ((soft crud) +.event)
      ?~  report  ~&('not a crash report' [after-crash ..poke])
      ?:  =(%intr mote.goof.u.report)  [after-crash ..poke]
      ((slog tang.goof.u.report) [after-crash ..poke])
    ?.  ?=([[%poke *] *] event)  ~&('not an event' [after-crash ..poke])
    =/  checked  ((soft ovum) event)
    ?~  checked  ~&('not a poke' [~ ..poke])
    =^  effects  internal.outer  (~(poke application internal.outer) u.checked)
    [effects ..poke]
  --
--
