//! ARFF as Weka's manual defines it, and KEEL as its reference manual does.

use crate::common::*;

const HEADER: &str = "@relation r\n@attribute n numeric\n@attribute c {p, 'q, r'}\n@attribute class {no, yes}\n@data\n";

#[test]
fn rows_may_be_dense_or_sparse() {
    let bodies = [
        "0,p,no\n2.5,'q, r',yes\n?,?,no\n",
        "0,  \"p\", no % first\n% between\n\n2.5, \"q, r\", yes\r\n?, ?, 'no'",
        "0\tp\tno\n2.5\t'q, r'\tyes\n?\t?\tno\n",
        "0,p,no, {1}\n2.5,'q, r',yes\n?,?,no\n",
        // An omitted nominal value is the first that was declared.
        "{}\n{0 2.5, 1 'q, r', 2 yes}, {1}\n{0 ?,1 ?}\n",
    ];
    for body in bodies {
        let expected = "n c | 0 'p' no | 2.5 'q, r' yes | NaN NaN no";
        assert_tables(&[(&format!("{HEADER}{body}"), "", expected)]);
    }
    let tabs = format!("{HEADER}1\t'q, r'\tyes\n2\tp\tno\n");
    assert_tables(&[(&tabs, "", "n c | 1 'q, r' yes | 2 'p' no")]);
}

#[test]
fn declarations_decide_the_types() {
    assert_tables(&[
        (
            "% A title\n@RELATION 'a b'\n@ATTRIBUTE 'it\\'s' REAL\n@Attribute\tgrade\t{1,2}\n@ATTRIBUTE s STRING\n@ATTRIBUTE z {u,v}\n@DATA\n1,2,'5%',u\n2,1,'5%',v\n",
            "--categorical s",
            "it's grade s | 1 '2' '5%' u | 2 '1' '5%' v",
        ),
        (
            "@relation r\n@attribute region {NA,EU}\n@attribute z {u,v}\n@data\nNA,u\n?,v\n",
            "",
            "region | 'NA' u | NaN v",
        ),
        // Nominal values are case sensitive.
        (
            "@relation r\n@attribute x real\n@attribute gene {Aa,aa}\n@data\n1,Aa\n2,aa\n3,Aa\n",
            "--positive aa",
            "x | 1 Aa | 2 aa | 3 Aa",
        ),
        (
            "@relation r\n@attribute x real\n@attribute z {-1.0,1.0}\n@data\n1,1.0\n2,-1.0\n",
            "--positive 1",
            "x | 1 1.0 | 2 -1.0",
        ),
    ]);
}

#[test]
fn keel_names_its_own_label() {
    let file = |roles: &str| {
        format!(
            "@relation r\n@attribute a {{u, v}}\n@attribute class integer[1,9]\n@attribute c real [0.0, 5.0E-1]\n{roles}@data\nu, 1, 0.5\nv, <null>, 0\nu, 9, 0\n"
        )
    };
    let first = "class c | 1 0.5 u | NaN 0 v | 9 0 u";
    assert_tables(&[
        (&file("@inputs class, c\n@outputs a\n"), "", first),
        (&file("@output a\n"), "", first),
        (&file("@inputs class, c\n"), "", first),
        (&file("@inputs c\n@outputs a\n"), "", "c | 0.5 u | 0 v | 0 u"),
        (&file(""), "", "a class | 'u' 1 0.5 | 'v' NaN 0 | 'u' 9 0"),
        // The list of a nominal attribute's values may be in brackets, or absent.
        (
            "@relation r\n@attribute a [p, q]\n@attribute b\n@attribute c {u, v}\n@data\np, s, u\nq, s, v\n",
            "",
            "a b | 'p' 's' u | 'q' 's' v",
        ),
    ]);
    assert_refused(read(file("@outputs d\n"), ""), &["'d'", "no @attribute"]);
}

#[test]
fn faults_are_refused_with_their_line() {
    let rows: [(&str, &[&str]); 8] = [
        ("1,z,no", &["column 'c'", "'z'", "@attribute"]),
        ("one,p,no", &["column 'n'", "'one'"]),
        ("1,p", &["2 of the table's 3"]),
        ("1,'p,no", &["quote"]),
        ("1,p,no,{5}", &["weight 5"]),
        ("{3 1}", &["0 to 2"]),
        ("{0 1, 0 2}", &["twice"]),
        ("{0 1", &["not closed"]),
    ];
    for (row, parts) in rows {
        let text = format!("{HEADER}1,p,yes\n{row}\n");
        assert_refused(read(text, ""), &[&["line 7"], parts].concat());
    }
    assert_refused(read(HEADER, ""), &["no rows"]);
    assert_refused(read("@relation r\n@attribute b relational\n", ""), &["line 2", "flatten"]);
    assert_refused(read("@relation r\n@attribute b float\n", ""), &["line 2", "numeric"]);
}
