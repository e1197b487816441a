package dev.sluice.domain.document.search;

import static dev.sluice.domain.document.search.BodyPart.*;
import static dev.sluice.domain.document.search.BodyPart.BUCKET_SCRIPT;
import static dev.sluice.domain.document.search.BodyPart.FORMULA;
import static dev.sluice.domain.document.search.BodyPart.FORMULA_SCRIPT;

import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Every key that a search body may hold, after the Query DSL references of Elasticsearch 7 to 9 and OpenSearch. A key
 * that is not here is refused, because it could name a field, an index or a script. A shape may be wider than the server,
 * which refuses what does not belong.
 */
final class Grammar {
    private static final Map<BodyPart, Shape> SHAPES = new ConcurrentHashMap<>();

    private Grammar() {}

    /** Null for a part that is no object with known keys, which {@link BodyReader} reads itself. */
    static @Nullable Shape of(BodyPart part) {
        return SHAPES.computeIfAbsent(part, Grammar::define);
    }

    static Shape shape(BodyPart part) {
        return Objects.requireNonNull(define(part));
    }

    private static @Nullable Shape define(BodyPart part) {
        return switch (part) {
            case SCALAR, DATA, FIELD, FETCHED, NAMED_QUERIES, FORMULA, PROFILE, SCRIPT, STORED_DOCUMENT, WRAPPER ->
                null;
            case AGGS -> Shape.EMPTY.anyName(AGGREGATION);
            case AGGREGATION ->
                Shape.EMPTY
                        .keys("aggs aggregations", AGGS)
                        .keys("meta", DATA)
                        .keys("filter", QUERY)
                        .keys("filters adjacency_matrix", FILTERS)
                        .keys("composite", COMPOSITE)
                        .keys("""
                        avg sum min max stats extended_stats cardinality percentiles percentile_ranks
                        median_absolute_deviation boxplot string_stats rate geo_bounds geo_centroid cartesian_bounds
                        cartesian_centroid terms rare_terms significant_terms significant_text histogram
                        date_histogram auto_date_histogram variable_width_histogram range date_range ip_range
                        ip_prefix geo_distance categorize_text geohash_grid geotile_grid geohex_grid sampler
                        diversified_sampler random_sampler global""", VALUES)
                        .keys("value_count missing", PRESENCE)
                        .keys("nested reverse_nested children parent", SCOPE)
                        .keys("top_hits", HITS)
                        .keys("multi_terms", MULTI_TERMS)
                        .keys("weighted_avg", WEIGHTED_AVG)
                        .keys("matrix_stats", MATRIX_STATS)
                        .keys("top_metrics", TOP_METRICS)
                        .keys("t_test", T_TEST)
                        .keys("geo_line", GEO_LINE)
                        .keys("bucket_script bucket_selector", BUCKET_SCRIPT)
                        .keys("""
                        avg_bucket sum_bucket min_bucket max_bucket stats_bucket extended_stats_bucket
                        percentiles_bucket derivative cumulative_sum cumulative_cardinality serial_diff moving_avg
                        moving_percentiles normalize bucket_sort""", PIPELINE);
            case VALUES ->
                Shape.EMPTY
                        .keys("field", FIELD)
                        .keys("background_filter filter", QUERY)
                        .scalars("""
                        format value_type time_zone size shard_size min_doc_count max_doc_count shard_min_doc_count
                        show_term_doc_count_error collect_mode execution_hint missing_bucket missing_order keyed
                        interval calendar_interval fixed_interval minimum_interval offset buckets precision
                        precision_threshold percents values sigma compression unit mode distance_type wrap_longitude
                        show_distribution prefix_length is_ipv6 append_prefix_length max_docs_per_value probability
                        seed initial_buffer filter_duplicate_text similarity_threshold""")
                        .keys("""
                        missing order include exclude ranges origin bounds extended_bounds hard_bounds tdigest hdr jlh
                        gnd chi_square mutual_information percentage""", DATA);
            case PRESENCE -> Shape.EMPTY.scalars("field");
            case SCOPE -> Shape.EMPTY.keys("path", FIELD).scalars("type");
            case QUERIES -> Shape.EMPTY.anyName(QUERY);
            case FILTERS ->
                Shape.EMPTY.keys("filters", NAMED_QUERIES).scalars("other_bucket other_bucket_key keyed separator");
            case COMPOSITE -> Shape.EMPTY.scalars("size").keys("after", DATA).keys("sources", AGGS);
            case MULTI_TERMS -> shape(VALUES).keys("terms", VALUES);
            case WEIGHTED_AVG -> Shape.EMPTY.scalars("format value_type").keys("value weight", VALUES);
            case MATRIX_STATS ->
                Shape.EMPTY.keys("fields", FIELD).scalars("mode").keys("missing", DATA);
            case TOP_METRICS ->
                Shape.EMPTY.keys("metrics", VALUES).keys("sort", SORT).scalars("size");
            case T_TEST -> Shape.EMPTY.keys("a b", VALUES).scalars("type");
            case GEO_LINE -> Shape.EMPTY.keys("point sort", VALUES).scalars("include_sort sort_order size");
            case PIPELINE ->
                Shape.EMPTY.keys("buckets_path sort settings", DATA).scalars("""
                        gap_policy format sigma percents keyed unit lag window shift model minimize predict method
                        from size""");
            case BUCKET_SCRIPT ->
                Shape.EMPTY
                        .keys("buckets_path", DATA)
                        .keys("script", FORMULA_SCRIPT)
                        .scalars("gap_policy format");
            case FORMULA_SCRIPT ->
                Shape.EMPTY
                        .keys("source", FORMULA)
                        .scalars("lang")
                        .keys("params", DATA)
                        .orBare(FORMULA);
            case HITS ->
                Shape.EMPTY
                        .scalars("name from size")
                        .keys("sort", SORT)
                        .keys("_source", SOURCE)
                        .keys("fields docvalue_fields", FETCH)
                        .keys("stored_fields", FETCHED)
                        .keys("highlight", HIGHLIGHT)
                        .keys("collapse", COLLAPSE)
                        .scalars("explain version seq_no_primary_term track_scores ignore_unmapped");
            case BODY ->
                Shape.EMPTY
                        .scalars("from size")
                        .keys("query post_filter", QUERY)
                        .keys("aggs aggregations", AGGS)
                        .keys("sort", SORT)
                        .scalars("search_after")
                        .keys("_source", SOURCE)
                        .keys("fields docvalue_fields", FETCH)
                        .keys("stored_fields", FETCHED)
                        .keys("highlight", HIGHLIGHT)
                        .keys("collapse", COLLAPSE)
                        .keys("suggest", SUGGEST)
                        .keys("rescore", RESCORE)
                        .keys("knn", KNN)
                        .keys("runtime_mappings", RUNTIME_MAPPINGS)
                        .scalars("""
                        track_total_hits track_scores min_score terminate_after timeout explain version
                        seq_no_primary_term""")
                        .keys("indices_boost", DATA)
                        .scalars("stats")
                        .keys("profile", PROFILE)
                        .keys("script_fields", SCRIPTS);
            case SCRIPTS -> Shape.EMPTY.anyName(SCRIPT);
            case SOURCE ->
                Shape.EMPTY
                        .scalars("includes excludes include exclude exclude_vectors")
                        .orBare(SCALAR);
            case FETCH ->
                Shape.EMPTY
                        .keys("field", FETCHED)
                        .scalars("format include_unmapped")
                        .orBare(FETCHED);
            case NESTED_SORT ->
                Shape.EMPTY
                        .keys("path", FIELD)
                        .keys("filter", QUERY)
                        .scalars("max_children")
                        .keys("nested", NESTED_SORT);
            case ORDER ->
                Shape.EMPTY
                        .scalars("order mode missing unmapped_type numeric_type format")
                        .keys("nested", NESTED_SORT)
                        .keys("nested_path", FIELD)
                        .keys("nested_filter", QUERY)
                        .orBare(SCALAR);
            case DISTANCE_ORDER ->
                Shape.EMPTY
                        .scalars("order mode unit distance_type ignore_unmapped validation_method")
                        .keys("nested", NESTED_SORT)
                        .anyField(DATA);
            case SORT ->
                Shape.EMPTY
                        .keys("_geo_distance _geoDistance", DISTANCE_ORDER)
                        .keys("_script", SCRIPT)
                        .anyField(ORDER)
                        .orBare(FIELD);
            case COLLAPSE ->
                Shape.EMPTY.keys("field", FIELD).keys("inner_hits", HITS).scalars("max_concurrent_group_searches");
            case RESCORE -> Shape.EMPTY.scalars("window_size").keys("query", RESCORER);
            case RESCORER ->
                Shape.EMPTY.keys("rescore_query", QUERY).scalars("query_weight rescore_query_weight score_mode");
            case HIGHLIGHTER ->
                Shape.EMPTY.scalars("""
                        type pre_tags post_tags tags_schema encoder fragment_size fragment_offset number_of_fragments
                        order fragmenter no_match_size phrase_limit require_field_match boundary_chars
                        boundary_max_scan boundary_scanner boundary_scanner_locale max_analyzed_offset
                        max_analyzer_offset force_source""").keys("highlight_query", QUERY).keys("matched_fields", FIELD);
            case HIGHLIGHTED -> Shape.EMPTY.anyName(HIGHLIGHTER);
            case HIGHLIGHT -> shape(HIGHLIGHTER).keys("fields", HIGHLIGHTED);
            case SUGGEST -> Shape.EMPTY.scalars("text").anyName(SUGGESTION);
            case SUGGESTION -> Shape.EMPTY.scalars("text prefix regex").keys("term phrase completion", SUGGESTER);
            case SUGGESTER ->
                Shape.EMPTY
                        .keys("field", FIELD)
                        .scalars("""
                        analyzer size shard_size sort suggest_mode max_edits prefix_length min_word_length
                        max_inspections min_doc_freq max_term_freq string_distance accuracy gram_size confidence
                        max_errors separator real_word_error_likelihood force_unigrams token_limit pre_filter
                        post_filter skip_duplicates""")
                        .keys("direct_generator", SUGGESTER)
                        .keys("highlight smoothing fuzzy regex contexts", DATA)
                        .keys("collate", SCRIPT);
            case RUNTIME_MAPPINGS -> Shape.EMPTY.anyName(RUNTIME_FIELD);
            case RUNTIME_FIELD -> Shape.EMPTY.scalars("type format");
            default -> QueryGrammar.define(part);
        };
    }
}
