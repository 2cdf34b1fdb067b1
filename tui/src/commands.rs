//! Console commands, as any page runs them: parsed at once, asked about if they destroy something,
//! and answered in the log.

use tinore_link::Client;
use tinore_link::console::{self, Order};

use crate::page::{Context, Outcome};
use crate::watch::LogKind;
use crate::widgets::Prompt;

/// Where the answer goes besides the log.
#[derive(Clone, Copy, PartialEq)]
pub enum Echo {
    StatusLine,
    Nowhere,
}

/// Makes a prompt complete the rest of a command that starts with `start`.
pub fn completing<S>(prompt: Prompt, start: String, cx: &Context<S>) -> Prompt {
    let names: Vec<_> = cx.scene.watch.players.iter().map(|it| it.name.clone()).collect();
    prompt.completing(move |rest| console::complete(&format!("{start}{rest}"), &names))
}

pub fn run<S: 'static>(line: &str, echo: Echo, cx: &mut Context<S>) -> Outcome {
    let (order, line): (Order, _) = (line.parse()?, line.trim().to_owned());
    match order.consequence().filter(|_| cx.scene.is_writable()) {
        None => send(order, line, echo, cx),
        Some(consequence) => {
            let lines = vec![format!("› {line}"), consequence.into()];
            cx.confirm("Run this command?", lines, "run it", move |_, cx| {
                send(order, line, echo, cx);
                Ok(())
            });
        }
    }
    Ok(())
}

fn send<S: 'static>(order: Order, line: String, echo: Echo, cx: &mut Context<S>) {
    cx.log(LogKind::Command, &line);
    let work = move |client: &mut Client| Ok(client.execute(&order)?.text);
    let then = move |_: &mut S, result: Outcome<String>, cx: &mut Context<S>| {
        match &result {
            Ok(text) => cx.log(LogKind::Answer, text),
            Err(error) => cx.log(LogKind::Refusal, &error.to_string()),
        }
        if echo == Echo::StatusLine {
            cx.say(result?);
        }
        Ok(())
    };
    // A backup still answers questions, and refuses the rest itself.
    if cx.scene.is_writable() { cx.write(work, then) } else { cx.read(work, then) }
}
