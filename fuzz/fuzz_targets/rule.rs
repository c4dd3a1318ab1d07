//! Any text is refused as a rule string or a rule file, or gives a rule that keeps its name and runs.

#![no_main]

use glidr::{Options, Pattern, Rule, Simulation};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (name, file) = match text.parse::<Rule>() {
        Ok(rule) => {
            assert_eq!(rule.to_string().parse::<Rule>().unwrap().to_string(), rule.to_string());
            (rule.to_string(), "")
        }
        Err(_) => ("Fuzzed".into(), text),
    };
    let Ok(glider) =
        format!("x = 3, y = 3, rule = {name}\nbo$2bo$3o!\n@RULE Fuzzed\n{file}").parse::<Pattern>()
    else {
        return;
    };
    if let Ok(mut simulation) = Simulation::new(glider, &Options::new().threads(1).memory(1 << 20)) {
        let _ = simulation.advance(2);
        assert_eq!(simulation.population(), simulation.pattern().unwrap().population());
    }
});
