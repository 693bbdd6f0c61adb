//! Made-up prose and code, with a realistic share of escapes and non-ASCII characters.

use fastrand::Rng;

use crate::{chance, pick};

const VOCABULARY_SIZE: usize = 4000;
const ONSETS: &str = "b,c,d,f,g,h,l,m,n,p,r,s,t,v,w,st,tr,pl,ch,th,,,,";
const VOWELS: &str = "a,e,i,o,u,e,a,ea,ou";
const CODAS: &str = "n,r,s,t,l,d,ng,,,,,,,";
const EMOJI: &str = "🙂🚀✅🔥🎉🐛";
const CJK: &str = "数据文件模型请求结果错误测试函数時間設定検索한국어";

/// Writes text from one random stream.
pub(super) struct Writer {
    pub(super) rng: Rng,
    /// Shortest first.
    vocabulary: Vec<String>,
    /// The running sum of Zipf weights, one for each word.
    weights: Vec<f64>,
}

impl Writer {
    pub(super) fn new(mut rng: Rng) -> Self {
        let [onsets, vowels, codas] =
            [ONSETS, VOWELS, CODAS].map(|list| list.split(',').collect::<Vec<_>>());
        let mut coin = || {
            let mut word = String::new();
            for _ in 0..*pick(&mut rng, &[1, 2, 2, 2, 3]) {
                word.extend([*pick(&mut rng, &onsets), *pick(&mut rng, &vowels)]);
            }
            word + *pick(&mut rng, &codas)
        };
        let mut seen = std::collections::HashSet::new();
        let coined = (0..VOCABULARY_SIZE).map(|_| coin());
        let mut vocabulary: Vec<_> =
            coined.filter(|word| word.len() > 1 && seen.insert(word.clone())).collect();
        vocabulary.sort_by_key(String::len);
        let mut sum = 0.0;
        let weights = (0..vocabulary.len()).map(|rank| {
            sum += 1.0 / (rank + 10) as f64;
            sum
        });
        Self { rng, weights: weights.collect(), vocabulary }
    }

    /// A word, with short ones more likely.
    fn word(&mut self) -> String {
        let roll = self.rng.f64() * self.weights[self.weights.len() - 1];
        self.vocabulary[self.weights.partition_point(|&sum| sum < roll)].clone()
    }

    fn words(&mut self, count: usize) -> Vec<String> {
        (0..count).map(|_| self.word()).collect()
    }

    /// A word, with all equally likely.
    pub(super) fn rare_word(&mut self) -> String {
        pick(&mut self.rng, &self.vocabulary).clone()
    }

    pub(super) fn identifier(&mut self) -> String {
        format!("{}_{}", self.rare_word(), self.rare_word())
    }

    fn characters(&mut self, alphabet: &str, count: usize) -> String {
        let alphabet: Vec<_> = alphabet.chars().collect();
        (0..count).map(|_| pick(&mut self.rng, &alphabet)).collect()
    }

    pub(super) fn sentence(&mut self) -> String {
        let count = self.rng.usize(5..=16);
        let mut words = self.words(count);
        let word = &mut words[self.rng.usize(..count)];
        match self.rng.u8(..100) {
            0..12 => *word = format!("\"{word}\""),
            12..20 => *word = format!("`{}()`", self.identifier()),
            20..28 => *word += "'s",
            28..34 => {
                let count = self.rng.usize(2..=8);
                *word = self.characters(CJK, count);
            }
            34..37 => *word = self.characters(EMOJI, 1),
            _ => {}
        }
        let mut sentence = words.join(" ");
        if let Some(first) = sentence.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        sentence + &self.characters("....?!", 1)
    }

    fn code_line(&mut self) -> String {
        let (name, a, b, number) =
            (self.identifier(), self.word(), self.word(), self.rng.u32(..1000));
        let line = match self.rng.u8(..6) {
            0 => format!("def {name}({a}, {b}=None):"),
            1 => format!("{name} = {a}.get(\"{b}\", {number})"),
            2 => format!("if {a} < {number} and not {name}:"),
            3 => format!("print(f\"{a}: {{{name}}}\\n\")"),
            4 => format!("return [{a} for {a} in {name} if {a} & {number}]"),
            _ => format!("# {}", self.words(6).join(" ")),
        };
        format!("{}{line}\n", "    ".repeat(self.rng.usize(..3)))
    }

    /// Joins pieces up to a length drawn from 0.5 to 1.5 times `size` characters.
    fn fill(&mut self, size: usize, piece: fn(&mut Self) -> String) -> String {
        let mut left = self.rng.usize(size / 2..=size * 3 / 2).max(1);
        let mut text = String::new();
        while left > 0 {
            let start = text.len();
            text.extend(piece(self).chars().take(left));
            left -= text[start..].chars().count();
        }
        text
    }

    pub(super) fn prose(&mut self, size: usize) -> String {
        const GAPS: [&str; 6] = [" ", " ", " ", " ", "\n", "\n\n"];
        self.fill(size, |this| this.sentence() + *pick(&mut this.rng, &GAPS)).trim_end().to_owned()
    }

    pub(super) fn code(&mut self, size: usize) -> String {
        self.fill(size, Self::code_line) + "\n"
    }

    pub(super) fn markdown(&mut self, size: usize) -> String {
        if chance(&mut self.rng, 0.3) {
            format!("{}\n\n```python\n{}```", self.prose(size / 2), self.code(size / 2))
        } else {
            self.prose(size)
        }
    }
}
