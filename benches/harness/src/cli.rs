use crate::row::{Measure, Row};
use crate::{heap, instructions};
use std::process::ExitCode;

const USAGE: &str = "\
arguments: [--tsv] [--with CONTENDER,..] [FILTER..]
  FILTER  measure only the rows whose `group/row` names contain one of these
  --with  measure only these contenders beside the first
  --tsv   print tab-separated values too, on standard output";

/// Measures the rows that the command line selects, and prints each as it is done.
pub fn main(rows: Vec<Row>) -> ExitCode {
    heap::keep_pages();
    if instructions::serve(&rows) {
        return ExitCode::SUCCESS;
    }
    run(rows).map_or_else(
        |error| {
            eprintln!("{error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn run(mut rows: Vec<Row>) -> Result<(), String> {
    let (mut tsv, mut with, mut filters) = (false, None, Vec::new());
    let mut arguments = std::env::args().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.as_str() {
            "--tsv" => tsv = true,
            "--with" => with = Some(arguments.next().ok_or(USAGE)?),
            option if option.starts_with('-') => return Err(USAGE.into()),
            _ => filters.push(argument),
        }
    }
    if let Some(filter) = filters.iter().find(|&f| !rows.iter().any(|row| row.name.contains(f))) {
        let names: Vec<&str> = rows.iter().map(|row| row.name.as_str()).collect();
        return Err(format!("no row matches `{filter}`; there are:\n  {}", names.join("\n  ")));
    }
    rows.retain(|row| filters.is_empty() || filters.iter().any(|f| row.name.contains(f)));
    if let Some(with) = with {
        keep_contenders(&mut rows, &with.split(',').collect::<Vec<_>>())?;
    }
    for row in &rows {
        let figures = row.figures()?;
        eprintln!("{}", summary(row, &figures));
        if tsv {
            println!("{}", values(row, &figures));
        }
    }
    Ok(())
}

fn keep_contenders(rows: &mut [Row], names: &[&str]) -> Result<(), String> {
    let known = |name: &str| rows.iter().flat_map(|row| &row.contenders).any(|c| c.name == name);
    if let Some(name) = names.iter().find(|name| !known(name)) {
        return Err(format!("no selected row has a contender `{name}`"));
    }
    for row in rows {
        let mut others = row.contenders.split_off(1);
        let had_ratio = others.iter().any(|other| !other.aside);
        others.retain(|other| names.contains(&other.name.as_str()));
        if had_ratio && others.iter().all(|other| other.aside) {
            row.limit = None;
        }
        row.contenders.append(&mut others);
    }
    Ok(())
}

fn unit(measure: Measure) -> &'static str {
    match measure {
        Measure::Time | Measure::OwnTime => "ns",
        Measure::Heap => "B",
        Measure::Instructions => "instructions",
    }
}

fn summary(row: &Row, figures: &[f64]) -> String {
    let named = || row.contenders.iter().zip(figures);
    let references = named().skip(1).filter(|(contender, _)| !contender.aside);
    let score = figures[0] / references.map(|(_, &figure)| figure).reduce(f64::min).unwrap_or(1.0);
    let verdict = match row.limit {
        Some(limit) if score > limit => format!(">  {limit:.2} MISSED"),
        Some(limit) => format!("<= {limit:.2}"),
        None => String::new(),
    };
    let cell = |(contender, figure): (&crate::Contender, &f64)| {
        format!("{} {figure:.*}", contender.name, if *figure < 100.0 { 2 } else { 0 })
    };
    let cells = named().map(cell).collect::<Vec<_>>().join("; ");
    format!("{:<30}{score:>8.3} {verdict:<15} {}: {cells}", row.name, unit(row.measure))
}

/// The name, description and unit; then each contender's name, figure and whether it is aside.
fn values(row: &Row, figures: &[f64]) -> String {
    let mut cells = vec![row.name.clone(), row.about.clone(), unit(row.measure).into()];
    for (contender, figure) in row.contenders.iter().zip(figures) {
        cells.extend([contender.name.clone(), figure.to_string(), contender.aside.to_string()]);
    }
    cells.join("\t")
}
