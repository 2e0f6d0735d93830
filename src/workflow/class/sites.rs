//! The names that course sites and judges give to files in a bulk download.

/// What such a name says.
#[derive(Debug, PartialEq)]
pub struct Label<'a> {
    pub name: &'a str,
    /// It tells two people of one name apart, within one download.
    pub id: &'a str,
    /// Whether a roster may have that id.
    pub is_lasting: bool,
    /// DOMjudge's id of the problem.
    pub problem: Option<&'a str>,
    /// The contestant's own name for the file. Empty for a folder.
    pub rest: &'a str,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn label(part: &str) -> Option<Label<'_>> {
    moodle(part)
        .or_else(|| domjudge(part))
        .or_else(|| canvas(part))
}

/// `Full Name_ID_assignsubmission_file`, as a folder or in front of a file's name.
fn moodle(part: &str) -> Option<Label<'_>> {
    let (who, rest) = part.split_once("_assignsubmission_")?;
    let (name, id) = who.rsplit_once('_').filter(|(_, id)| is_number(id))?;
    let rest = rest.split_once('_').map_or("", |(_, rest)| rest);
    Some(Label {
        name,
        id,
        is_lasting: false,
        problem: None,
        rest,
    })
}

/// `familygiven_USER_FILE_name`, with `LATE` after the name where it was.
fn canvas(part: &str) -> Option<Label<'_>> {
    let (name, rest) = part.split_once('_')?;
    let rest = ["LATE_", "late_"]
        .iter()
        .find_map(|late| rest.strip_prefix(late))
        .unwrap_or(rest);
    let (id, rest) = rest.split_once('_')?;
    let (file, rest) = rest.split_once('_')?;
    (is_number(id) && is_number(file) && file.len() > 1).then_some(Label {
        name,
        id,
        is_lasting: true,
        problem: None,
        rest,
    })
}

/// `cCONTEST.sSUBMISSION.tTEAM.pPROBLEM.LANGUAGE.RANK.name`.
fn domjudge(part: &str) -> Option<Label<'_>> {
    let [contest, submission, team, problem, _, rank, rest] =
        Vec::from_iter(part.splitn(7, '.'))[..]
    else {
        return None;
    };
    let is_one = is_number(contest.strip_prefix('c')?)
        && is_number(submission.strip_prefix('s')?)
        && is_number(rank);
    let label = Label {
        name: team,
        id: team.strip_prefix('t')?,
        is_lasting: true,
        problem: Some(problem.strip_prefix('p')?),
        rest,
    };
    is_one.then_some(label)
}
