//! Hosts a kernel from Rust: `cargo run --example embed`.

use fletch::{Error, Kernel, Noun, Poke, Settings};

fn main() -> Result<(), Error> {
    let mut vm = Settings::default().vm()?;
    let trap = vm.heap().parse(include_str!("counter.nock"))?;
    let mut kernel = Kernel::boot(&mut vm, trap)?;

    let wire = Poke::wire(kernel.heap(), "sys", &[])?;
    for cause in ["inc", "oops", "inc"] {
        let poked = kernel.poke(Poke { wire, cause: Noun::term(cause) })?;
        match poked.crash {
            None => println!("%{cause} gives {}", kernel.heap().print(poked.effects, 80)),
            Some(crash) => println!("%{cause} {crash}"),
        }
    }

    let answer = kernel.peek(kernel.heap().parse("/count")?)?;
    println!("/count is {}", kernel.heap().print(answer, 80));
    Ok(())
}
