//! Tables as people save them, load order, and the walls of a package.

use std::sync::Arc;

use crate::*;

fn cells(text: &str) -> Vec<Vec<(String, Cell)>> {
    let table = Table::read(File::new(text.as_bytes().to_vec()).text().unwrap()).unwrap();
    let named =
        |row: &Row| row.cells.iter().map(|(column, cell)| (table.columns[*column].clone(), cell.clone())).collect();
    table.rows.iter().map(named).collect()
}

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let text = |text: &str| Cell::Text(text.into());
    let expected = vec![
        vec![
            ("name".into(), text("Wait, what")),
            ("speed".into(), Cell::Number(1.5)),
            ("cost".into(), Cell::Number(1250.0)),
        ],
        vec![("name".into(), text("two\nlines")), ("cost".into(), Cell::Bool(true))],
    ];
    for saved in [
        "name,speed,cost\n\"Wait, what\",1.5,1250\n\"two\nlines\",,true",
        "\u{feff}name;speed;cost\r\nWait, what;1,5;1.250\r\n;;\r\n\"two\r\nlines\";;TRUE\r\n",
        "sep=;\nname;speed;cost\nWait, what;1,5;1\u{a0}250\n\"two\nlines\";;True",
        "My table\n\n name \t speed \t cost \t\nWait, what\t1.5\t1,250\t\n\"two\nlines\"\t\ttrue",
        "Enemies, by speed\n\nname,speed,cost\r\"Wait, what\",\"1,5\",1250\r\r\"two\nlines\",,true\r",
    ] {
        assert_eq!(cells(saved), expected, "{saved:?}");
    }
}

#[test]
fn a_doubtful_table_is_refused_with_its_line() {
    for (saved, line, cause) in [
        ("a;b\r\n\r\n1;2\r\n3;1.250\r\n", 4, "could be 1.25 or 1250"),
        ("a,b\n1,2\n\n3,Wait, what\n", 4, "column 3, which has no name"),
        ("a,b,A\n1,2,3\n", 1, "two columns"),
        ("a,b\n1,\"open\n2,x\n", 2, "never closed"),
        ("1,2\n3,4\n", 1, "no header"),
        ("id,text\nintro,Hello, my friend, and welcome\nbye,Goodbye\n", 2, "column 3"),
        ("id,text\n\nintro,Hello, my friend\nbye,Goodbye\n", 3, "column 3"),
        ("id,text,,\nintro,Hello,my friend,and welcome\nbye,Goodbye,,\n", 2, "column 3"),
        ("id,text,note\na,Hi,x\nb,Hello,friend,\n", 3, "4 cells"),
        ("id,text,note\nb,Hello, friend,\n", 2, "4 cells"),
        ("line\nHello, friend\nBye\n", 2, "column 2"),
        ("line\nHello, friend\nBye, now\n", 2, "could be the header"),
        ("Enemies, by speed\n\nname,speed\nbat,3\n", 3, "could be the header"),
        ("id,speed,levels\nx,1.250,\"1,2\"\n", 2, "could be 1.25 or 1250"),
        ("id,speed,levels\nx,1.5,\"1,2\"\n", 2, "could be 1.2 or a text"),
        ("a,b\n1,\"open\n2,\"x\"\n3,y\n", 2, "never closed"),
        ("sep=,\r\na,b\r\n1,\"Hi\" she said\r\n", 3, "never closed"),
    ] {
        let problem = Table::read(saved).unwrap_err();
        assert!(problem.line == line && problem.message.contains(cause), "{problem:?}");
    }
}

#[test]
fn a_cell_is_a_number_only_if_nothing_says_otherwise() {
    let shown = |saved: &str| {
        let cell = |(name, cell): (String, Cell)| match cell {
            Cell::Text(text) => format!("{name}='{text}'"),
            Cell::Number(number) => format!("{name}={number}"),
            Cell::Bool(flag) => format!("{name}={flag}"),
        };
        cells(saved).into_iter().flatten().map(cell).collect::<Vec<_>>().join(" ")
    };
    for (saved, expected) in [
        ("a,b,c,d,e\n007,001122,-01,0,0.5", "a='007' b='001122' c='-01' d=0 e=0.5"),
        ("a,b,c\n\"1.10\",1.10,\"true\"", "a='1.10' b=1.1 c='true'"),
        ("\"a\",\"b\",\"c\"\n\"1.10\",\"007\",\"\"", "a=1.1 b='007'"),
        ("\"name\",\"code\",\"hp\"\n\"bat\",\"12\",12", "name='bat' code='12' hp=12"),
        ("a;b\n100 200;12345678901234567891", "a='100 200' b='12345678901234567891'"),
        ("item,1,2,3\nsword,a,b,c\nbow,4,,", "item='sword' 1='a' 2='b' 3='c' item='bow' 1=4"),
        ("Prices\n\nitem,1,2\nsword,5,6\nbow,,", "item='sword' 1=5 2=6 item='bow'"),
        ("line\nHello; come in\nBye\nline", "line='Hello; come in' line='Bye' line='line'"),
        ("price\n1,5\n2\n", "price=1.5 price=2"),
        (
            "id,levels,speed\na,\"1,2\",0.5\nb,\"1,2,3\",1",
            "id='a' levels='1,2' speed=0.5 id='b' levels='1,2,3' speed=1",
        ),
        ("Enemies,,\nname,hp,note\nbat,,x", "name='bat' note='x'"),
        ("a,b\n1,2,\n3,4,\n", "a=1 b=2 a=3 b=4"),
        ("a,b\n\n\nx,y\n# note, here\n\"say \"\"hi\"\"\",z", "a='x' b='y' a='say \"hi\"' b='z'"),
    ] {
        assert_eq!(shown(saved), expected, "{saved:?}");
    }
}

fn package(id: &str, more: &str) -> Arc<Package> {
    let manifest = File::new(format!("id = '{id}'\ntitle = 'T'\nversion = '1.2.0'\n{more}").into_bytes());
    Arc::new(Package::new(id, Origin::Bundled, [(Manifest::FILE.into(), manifest)].into()).unwrap())
}

fn order(mods: &[(&str, &str)]) -> Result<String, String> {
    let mods: Vec<_> = mods.iter().map(|(id, more)| package(id, &format!("game = 'g'\n{more}"))).collect();
    let order = load_order(&package("g", ""), &mods).map_err(|problem| problem.message.clone())?;
    Ok(order.iter().map(|package| package.id()).collect())
}

#[test]
fn mods_load_after_what_they_need_and_otherwise_by_id() {
    let mut mods = [("a", "needs = { c = '>=1.2', g = '1' }"), ("b", "after = ['a', 'absent']"), ("c", ""), ("d", "")];
    for _ in 0..mods.len() {
        assert_eq!(order(&mods).as_deref(), Ok("cabd"));
        mods.rotate_left(1);
    }
}

#[test]
fn an_impossible_set_of_mods_names_those_involved() {
    assert_eq!(order(&[("a", "needs = { b = '>=2' }"), ("b", "")]).unwrap_err(), "a needs b >=2, but b is 1.2.0");
    assert_eq!(order(&[("a", "needs = { b = '>=2' }")]).unwrap_err(), "a needs b >=2, which is not on");
    assert!(order(&[("a", "conflicts = ['b']"), ("b", "")]).unwrap_err().starts_with("a conflicts with b"));
    let cycle = order(&[("a", "after = ['b']"), ("b", "after = ['c']"), ("c", "after = ['b']")]).unwrap_err();
    assert!(cycle.ends_with("b → c → b"), "{cycle}");
}

#[test]
fn a_path_cannot_leave_its_package() {
    assert_eq!(join_path("lib/deep", "../x/./y.lua").as_deref(), Some("lib/x/y.lua"));
    assert_eq!((join_path("lib", "../../y"), join_path("", "/etc/y")), (None, None));
}
