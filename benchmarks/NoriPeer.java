import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.file.*;
import java.util.*;
import org.apache.lucene.analysis.*;
import org.apache.lucene.analysis.ko.KoreanAnalyzer;
import org.apache.lucene.analysis.tokenattributes.CharTermAttribute;
import org.apache.lucene.document.*;
import org.apache.lucene.index.*;
import org.apache.lucene.search.*;
import org.apache.lucene.store.FSDirectory;

/** "tokenize" answers each input line with its terms; "time" indexes and searches, and prints seconds. */
public class NoriPeer {
    static final Analyzer NORI = new KoreanAnalyzer();
    static final int WARMING = 1500;

    public static void main(String[] arguments) throws Exception {
        if (arguments[0].equals("tokenize")) {
            var input = new BufferedReader(new InputStreamReader(System.in));
            for (String line; (line = input.readLine()) != null; ) System.out.println(String.join(" ", terms(line)));
            return;
        }
        var folder = FSDirectory.open(Path.of(arguments[1]));
        var paragraphs = Files.readAllLines(Path.of(arguments[2]));
        terms("정보 검색");
        long start = System.nanoTime();
        try (var writer = new IndexWriter(folder, new IndexWriterConfig(NORI).setRAMBufferSizeMB(128))) {
            int id = 0;
            for (String text : paragraphs) {
                writer.addDocument(List.of(
                        new StringField("id", "" + id++, Field.Store.YES), new TextField("body", text, Field.Store.NO)));
            }
        }
        System.out.println((System.nanoTime() - start) / 1e9);
        var searcher = new IndexSearcher(DirectoryReader.open(folder));
        time(searcher, arguments[3], BooleanClause.Occur.SHOULD);
        time(searcher, arguments[4], BooleanClause.Occur.MUST);
    }

    /** Prints the median seconds of three passes. Each is warmed by the file's first queries, and times the rest. */
    static void time(IndexSearcher searcher, String file, BooleanClause.Occur occur) throws Exception {
        var queries = Files.readAllLines(Path.of(file));
        var seconds = new double[3];
        for (int pass = 0; pass < seconds.length; pass++) {
            ask(searcher, queries.subList(0, WARMING), occur);
            long start = System.nanoTime();
            ask(searcher, queries.subList(WARMING, queries.size()), occur);
            seconds[pass] = (System.nanoTime() - start) / 1e9;
        }
        Arrays.sort(seconds);
        System.out.println(seconds[1]);
    }

    static void ask(IndexSearcher searcher, List<String> queries, BooleanClause.Occur occur) throws Exception {
        for (String text : queries) {
            var query = new BooleanQuery.Builder();
            for (String term : terms(text)) query.add(new TermQuery(new Term("body", term)), occur);
            for (var hit : searcher.search(query.build(), 10).scoreDocs) searcher.doc(hit.doc).get("id");
        }
    }

    static List<String> terms(String text) throws Exception {
        var terms = new ArrayList<String>();
        try (TokenStream stream = NORI.tokenStream("body", text)) {
            var term = stream.addAttribute(CharTermAttribute.class);
            for (stream.reset(); stream.incrementToken(); ) terms.add(term.toString());
            stream.end();
        }
        return terms;
    }
}
