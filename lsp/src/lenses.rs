//! Above each arm, its type and how often it is used.

use std::collections::HashMap;

use fletch_compiler::diagnostic::Position;
use lsp_types::{CodeLens, CodeLensParams, Command};

use crate::analysis::{Analysis, Target};
use crate::analyst::Analyst;
use crate::wire::Refusal;

/// How many bytes a type may take.
const TYPE_WIDTH: usize = 120;

impl Analyst<'_> {
    pub fn lenses(&mut self, params: &CodeLensParams) -> Result<Vec<CodeLens>, Refusal> {
        let analysis = self.document(&params.text_document.uri)?;
        let arms: Vec<_> = (analysis.names().iter().enumerate())
            .filter_map(|(index, name)| {
                let range = analysis.site(name)?.range;
                Some((index, name.at, analysis.current.arm_at(range.start)?))
            })
            .collect();
        let wanted: Vec<_> = arms.iter().map(|&(index, _, arm)| (index, arm.is_mold)).collect();
        let types = self.describe(&analysis, &wanted, TYPE_WIDTH)?;
        let uses = self.count_uses(&analysis)?;
        let mut lenses = Vec::new();
        for ((_, at, arm), ty) in arms.into_iter().zip(types) {
            let count = uses.as_ref().map(|uses| match uses.get(&at).copied().unwrap_or(0) {
                1 => "1 reference".into(),
                count => format!("{count} references"),
            });
            lenses.extend(ty.into_iter().chain(count).map(|title| CodeLens {
                range: analysis.current.range(arm.name_range.clone()),
                command: Some(Command::new(title, String::new(), None)),
                data: None,
            }));
        }
        Ok(lenses)
    }

    /// How many names find each binder of `home`. While it does not parse, that is not known.
    fn count_uses(&mut self, home: &Analysis) -> Result<Option<HashMap<Position, usize>>, Refusal> {
        if home.text.bytes != home.current.bytes {
            return Ok(None);
        }
        let mut counts = HashMap::new();
        for path in self.take_users(&mut self.all_files(), std::slice::from_ref(&home.id)) {
            let user = self.named(&path);
            self.heed_queue()?;
            let Ok(user) = user else { continue };
            let uses = user.names().iter().filter(|name| !user.binds(name));
            for target in uses.flat_map(|name| user.targets(self.files(), name)) {
                if let Target::File(file, at) = target
                    && file == home.id
                {
                    *counts.entry(at).or_default() += 1;
                }
            }
        }
        Ok(Some(counts))
    }
}
