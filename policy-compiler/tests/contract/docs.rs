//! The language reference's examples compile.

use policy_compiler::Source;
use policy_compiler::contract::compile;

#[test]
fn every_contract_on_the_reference_page_compiles() {
    let page = Source::new(include_str!("../../../docs/contract-language.md"));
    let examples: Vec<&str> = page.text().split("```").filter_map(|block| block.strip_prefix("contract\n")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let source = Source::new(example);
        assert_eq!(compile(&source).err().map(|error| error.render(&source)), None);
    }
}
