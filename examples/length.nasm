; The length of a list.
;
;     fletch run examples/length.nasm --arg '[7 8 9 ~]'

:subject .list
#let .count = 0 in
#let .loop =
  ; The arm runs on [loop count list].
  (%arm
    (%if (%isa (%slot 7))
      (%call 2 (%edit 3 [(%inc (%slot 6)) (%slot 15)] (%self)))
      (%slot 6)))
in
(%call 2 (%self))
