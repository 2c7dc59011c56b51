use crate::case::Case;
use crate::{heap, instructions, timing};

/// What is measured of one run.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Measure {
    /// The least time that it takes.
    Time,
    /// A time that the case has taken itself, of a part of its work. Its checksum gives that, in nanoseconds.
    OwnTime,
    /// The heap bytes that it leaves allocated.
    Heap,
    /// The instructions that callgrind counts.
    Instructions,
}

/// One way of doing a row's work.
pub struct Contender {
    pub(crate) name: String,
    pub(crate) make: Box<dyn Fn() -> Case>,
    pub(crate) aside: bool,
    units: usize,
    expected: Option<f64>,
}

impl Contender {
    /// `make` is called only if the row is measured.
    pub fn new(name: impl Into<String>, make: impl Fn() -> Case + 'static) -> Self {
        Self { name: name.into(), make: Box::new(make), aside: false, units: 1, expected: None }
    }

    /// Divides the figure by the number of things that a run works on.
    pub fn per(self, units: usize) -> Self {
        Self { units, ..self }
    }

    /// Shows the figure, but leaves it out of the ratio.
    pub fn aside(self) -> Self {
        Self { aside: true, ..self }
    }

    /// Gives the right checksum, for work that differs from that of the other contenders.
    pub fn expecting(self, checksum: usize) -> Self {
        Self { expected: Some(checksum as f64), ..self }
    }
}

/// A benchmark. Its ratio is the first contender's figure over the least of the others'.
pub struct Row {
    pub(crate) name: String,
    pub(crate) about: String,
    pub(crate) contenders: Vec<Contender>,
    pub(crate) measure: Measure,
    pub(crate) limit: Option<f64>,
    pub(crate) batch: u32,
    pub(crate) rounds: u32,
    warm_up: u32,
}

impl Row {
    /// A row of times. Its name has the form `group/row`.
    pub fn new(
        name: impl Into<String>,
        about: impl Into<String>,
        contenders: impl IntoIterator<Item = Contender>,
    ) -> Self {
        Self {
            name: name.into(),
            about: about.into(),
            contenders: contenders.into_iter().collect(),
            measure: Measure::Time,
            limit: None,
            batch: 1,
            rounds: 30,
            warm_up: 3,
        }
    }

    /// Measures something other than time. That needs no warming up.
    pub fn measuring(self, measure: Measure) -> Self {
        Self { measure, warm_up: 1, ..self }
    }

    /// Sets the target: the greatest ratio, or the greatest figure if the row has no ratio.
    pub fn at_most(self, limit: f64) -> Self {
        Self { limit: Some(limit), ..self }
    }

    /// Times this many runs at once, for runs too short for the clock. The case is not reset
    /// between them.
    pub fn batch(self, batch: u32) -> Self {
        Self { batch, ..self }
    }

    /// Sets how many turns each contender gets.
    pub fn rounds(self, rounds: u32) -> Self {
        Self { rounds, ..self }
    }

    /// Sets how many runs come before the checksums are compared.
    pub fn warm_up(self, warm_up: u32) -> Self {
        Self { warm_up, ..self }
    }

    /// Each contender's case, warmed up. It is an error if a checksum is not the expected one or,
    /// where none is given, differs from another contender's.
    pub(crate) fn verified_cases(&self) -> Result<Vec<Case>, String> {
        let mut agreed = None;
        let verified = |Contender { name, make, expected, .. }: &Contender| {
            let mut case = make();
            for _ in 0..self.warm_up {
                case.reset();
                case.run();
            }
            let found = case.checksum();
            let right = expected.unwrap_or_else(|| *agreed.get_or_insert(found));
            if found != right {
                return Err(format!(
                    "{}: the checksum of {name} is {found}, not {right}",
                    self.name
                ));
            }
            Ok(case)
        };
        self.contenders.iter().map(verified).collect()
    }

    /// Each contender's figure, in nanoseconds, bytes or instructions.
    pub(crate) fn figures(&self) -> Result<Vec<f64>, String> {
        if self.measure == Measure::OwnTime {
            return Ok(self
                .contenders
                .iter()
                .map(|contender| (contender.make)().checksum())
                .collect());
        }
        let mut cases = self.verified_cases()?;
        let retained = |case: &mut Case| {
            case.reset();
            heap::retained_by(|| case.run()) as f64
        };
        let counted = |contender: &Contender| instructions::count(&self.name, &contender.name);
        let totals: Vec<f64> = match self.measure {
            Measure::Time | Measure::OwnTime => timing::minima(&mut cases, self.rounds, self.batch),
            Measure::Heap => cases.iter_mut().map(retained).collect(),
            Measure::Instructions => {
                self.contenders.iter().map(counted).collect::<Result<_, _>>()?
            }
        };
        Ok(totals.iter().zip(&self.contenders).map(|(total, c)| total / c.units as f64).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{building, steady};

    fn giving(name: &str, checksum: f64) -> Contender {
        Contender::new(name, move || steady((), |()| {}, move |()| checksum))
    }

    #[test]
    fn contenders_that_disagree_are_not_measured() {
        let row = Row::new("group/row", "", [giving("a", 1.0), giving("b", 2.0)]);
        assert_eq!(row.figures().unwrap_err(), "group/row: the checksum of b is 2, not 1");
    }

    #[test]
    fn an_expected_checksum_replaces_agreement() {
        let row = |second| Row::new("", "", [giving("a", 1.0), giving("b", second).expecting(2)]);
        assert!(row(2.0).verified_cases().is_ok());
        assert!(row(1.0).verified_cases().is_err());
    }

    #[test]
    fn heap_is_what_one_run_retains_per_unit() {
        let vector = Contender::new("a", || building(|| vec![1_u64; 1 << 20], |v| v[0] as f64));
        let row = Row::new("", "", [vector.per(1 << 20)]).measuring(Measure::Heap);
        assert_eq!(row.figures().unwrap()[0].round(), 8.0);
    }
}
