//! Cases run in child processes, so that one which hangs or crashes the driver costs no other. The two sides exchange
//! lines of JSON.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, process, thread};

use anyhow::{Context, Result, anyhow, bail};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::case::{Backend, Report, Setup, Task};
use crate::interrupts;

/// The hidden command that a child runs.
pub(crate) const COMMAND: &str = "run-worker";
/// Starts each of a child's answers, as a driver may print too.
const MARK: &str = "maxrec-answer:";
/// How long opening a device may take.
const START: Duration = Duration::from_secs(300);

struct Process {
    child: Child,
    answers: Receiver<String>,
}

impl Process {
    fn start(setup: &Setup) -> Result<Self> {
        let mut command = Command::new(env::current_exe()?);
        let mut child = command
            .arg(COMMAND)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .context("cannot start a worker")?;
        let (output, (sender, answers)) = (child.stdout.take().context("a worker has no output")?, mpsc::channel());
        interrupts::deferred(|| {
            thread::Builder::new().spawn(move || {
                let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
                let mut answers =
                    lines.filter_map(|line| Some(String::from_utf8_lossy(&line).split_once(MARK)?.1.to_owned()));
                answers.try_for_each(|answer| sender.send(answer))
            })
        })?;
        let mut process = Self { child, answers };
        process.ask::<Result<(), String>>(setup, START)?.map_err(|reason| anyhow!(reason))?;
        Ok(process)
    }

    fn ask<T: DeserializeOwned>(&mut self, question: &impl Serialize, timeout: Duration) -> Result<T> {
        let line = serde_json::to_string(question)? + "\n";
        // A child that has died shows below.
        let _ = self.child.stdin.as_mut().map(|input| input.write_all(line.as_bytes()));
        match self.answers.recv_timeout(timeout) {
            Ok(answer) => Ok(serde_json::from_str(&answer)?),
            Err(RecvTimeoutError::Timeout) => bail!("it did not end within {timeout:?}"),
            Err(RecvTimeoutError::Disconnected) => bail!("it crashed ({})", self.child.wait()?),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

/// One thread's child, which is started again after it has failed.
pub(super) struct Worker<'a> {
    setup: &'a Setup,
    process: Option<Process>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(setup: &'a Setup) -> Result<Self> {
        Ok(Self { setup, process: Some(Process::start(setup)?) })
    }

    pub(super) fn run(&mut self, task: &Task) -> Result<Option<Report>> {
        let mut process = self.process.take().map_or_else(|| Process::start(self.setup), Ok)?;
        let report = process.ask(task, self.setup.timeout)?;
        self.process = Some(process);
        Ok(report)
    }
}

fn answer(answer: &impl Serialize) -> Result<()> {
    Ok(writeln!(io::stdout(), "{MARK}{}", serde_json::to_string(answer)?)?)
}

/// The child's side.
pub(crate) fn serve() -> Result<()> {
    let (sender, questions) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let _ = io::stdin().lines().map_while(Result::ok).try_for_each(|line| sender.send(line));
        #[allow(clippy::exit, reason = "the parent is gone, and a case that hangs must not outlive it")]
        process::exit(0)
    })?;
    let backend = Backend::new(serde_json::from_str(&questions.recv()?)?);
    answer(&backend.as_ref().map(drop).map_err(|error| format!("{error:#}")))?;
    let Ok(mut backend) = backend else { return Ok(()) };
    questions.into_iter().try_for_each(|task| answer(&backend.run(serde_json::from_str(&task)?)))
}
