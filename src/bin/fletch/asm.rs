//! `fletch asm`, and the listings of `--emit`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use fletch::Program;
use fletch_compiler::ArmNames;
use fletch_kernel::{Load, files};
use fletch_vm::Vm;

use crate::commands::Job;
use crate::session::Session;
use crate::{Stop, output, profile};

/// The most text that `--form tree` writes. A small noun may have a tree of any size.
const LARGEST_TREE: usize = 64 << 20;

#[derive(Args)]
pub struct Asm {
    /// A .nasm file to assemble, or a jam or .nock file to disassemble
    file: PathBuf,
    /// The file to write [default: out.jam for a jam, and standard output for text]
    #[arg(long, short, alias = "out", value_name = "FILE", conflicts_with = "emit")]
    output: Option<PathBuf>,
    /// Write text in this form, whatever FILE is [default: a tree, if it fits in 1 MiB]
    #[arg(long, conflicts_with = "emit")]
    form: Option<Form>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    /// Nested, with each part written wherever it occurs
    Tree,
    /// A numbered line for each distinct part
    Dag,
}

pub fn asm(session: &mut Session, args: &Asm) -> Result<(), Stop> {
    let program = Program::read(&args.file)?;
    if session.flags.emit.is_some() {
        let vm = session.vm()?;
        return Job::load(vm.heap(), &program, None)?.run(vm).map(drop);
    }
    let heap = session.heap()?;
    if program.is_assembly() && args.form.is_none() {
        let file = args.output.as_deref().map_or("out.jam".into(), output::file);
        output::check_jam_file(&file)?;
        return output::deliver(&heap, program.load(&heap)?, Some(&file));
    }
    if let Some(file) = &args.output {
        output::check_file(file, &["hoon", "nock", "jam"], "nockasm")?;
    }
    let noun = program.load_code(&heap)?;
    let text = match args.form {
        None => fletch_nasm::disassemble(&heap, noun)?,
        Some(Form::Dag) => fletch_nasm::dag_text(&heap, noun)?,
        Some(Form::Tree) => fletch_nasm::tree_text(&heap, noun, LARGEST_TREE).ok_or_else(|| {
            Stop::Message("the tree form takes more than 64 MiB; use --form dag".into())
        })?,
    };
    match &args.output {
        Some(file) => Ok(files::write(file, text.as_bytes())?),
        None => output::write(text.as_bytes()),
    }
}

/// Prints each function that `vm` has listed, under its arm's name and its formula.
pub fn emit(vm: &Vm) -> Result<(), Stop> {
    let names = ArmNames::read(vm.heap(), vm.labelled_batteries());
    vm.listings().iter().try_for_each(|listing| {
        let name = profile::function_name(&names, listing.formula);
        let name = name.map(|name| fletch_kernel::harmless(&name) + ": ").unwrap_or_default();
        let formula = vm.heap().print(listing.formula, 60);
        output::print(format_args!("; {name}{formula}\n{}", listing.text))
    })
}
