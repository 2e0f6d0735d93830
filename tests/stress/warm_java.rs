//! What a Java program can notice of a JVM that stays alive between cases.

use crate::fixtures::numbers;
use crate::support::{Outcome, needs};

/// Stresses a program that reads `n` and runs the `n`th of these statements, twice each.
fn stressed(statements: &[&str]) -> Outcome {
    let arms: String = (statements.iter().enumerate())
        .map(|(index, statement)| {
            format!(
                "if (n % {} == {index}) {{ {statement} }}\n",
                statements.len()
            )
        })
        .collect();
    let source = format!(
        "import java.io.*; import java.util.*;
        public class Sol {{
            static int calls;
            static int depth(int left) {{ return left == 0 ? 0 : 1 + depth(left - 1); }}
            static void pause() {{ try {{ Thread.sleep(30); }} catch (Exception e) {{}} }}
            public static void main(String[] args) throws Exception {{
                Scanner in = new Scanner(new FileInputStream(FileDescriptor.in));
                int n = in.nextInt();
                if (args.length + calls++ > 0 || System.getProperty(\"left\") != null) return;
                if (Locale.getDefault() == Locale.GERMANY) return;
                {arms}
            }}
        }}"
    );
    numbers(2 * statements.len() as u64)
        .write("Sol.java", source)
        .run(
            "stress Sol.java --generator gen.py --reference echo.c --exhaustive --time-limit 60s \
         --shrink-time 0s -j1 --json -v",
        )
}

#[test]
fn each_case_has_fresh_state_and_streams_and_ends_as_a_jvm_would() {
    if !needs("javac") || !needs("python3") {
        return;
    }
    let statements = [
        "System.out.println(n); System.out.close(); System.in.close(); in.close();",
        "try (PrintWriter out = new PrintWriter(new FileOutputStream(FileDescriptor.out))) { out.println(n); }",
        "try { System.out.println(n); System.exit(256); } finally { System.out.println(0); }",
        "new Thread(null, () -> { pause(); System.out.println(n + depth(300000) - 300000); }, \"\", 1 << 28).start();",
        "Thread last = new Thread(() -> { System.out.println(n); System.exit(0); }); last.start(); last.join(); System.out.println(0);",
        "System.out.println(n); new Thread(() -> { throw new IllegalStateException(); }).start();",
        "System.out.println(n); System.setOut(null); System.setProperty(\"left\", \"\"); Locale.setDefault(Locale.GERMANY);",
        "System.out.println(n); new PrintWriter(System.out).println(0); System.out.write('0');",
    ];
    stressed(&statements)
        .proves(16)
        .never_says("running it cold")
        .never_says("warm start");
}

#[test]
fn a_failure_is_seen_and_confirmed_cold() {
    if !needs("javac") || !needs("python3") {
        return;
    }
    for (verdict, statement) in [
        ("RE", "System.out.println(n); System.exit(3);"),
        ("RE", "System.out.println(n); throw new IOException();"),
        (
            "MLE",
            "System.out.println(n); calls = new long[1 << 28].length;",
        ),
    ] {
        let outcome = stressed(&[statement]);
        assert_eq!(
            outcome.stderr_has("running it cold").failure(verdict)["flaky"],
            false
        );
    }
}

#[test]
fn what_only_a_jvm_of_its_own_can_do_is_run_cold() {
    if !needs("javac") || !needs("python3") {
        return;
    }
    for statement in [
        "System.out.println(n); Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println(0)));",
        "System.out.println(n); Thread idle = new Thread(() -> { for (;;) pause(); }); idle.setDaemon(true); idle.start();",
    ] {
        let outcome = stressed(&[statement]);
        outcome
            .stderr_has("running it cold")
            .exits(i32::from(statement.contains("Hook")));
    }
}
