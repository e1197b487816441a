package dev.sluice.domain.document.search;

import java.util.Map;

/**
 * Every key that a search body may hold, after the Query DSL references of Elasticsearch 7 to 9 and OpenSearch. A key
 * that is not here is refused, because it could name a field, an index or a script.
 *
 * <p>A definition is a rule's name, then its keys. {@code key} takes scalars, {@code key:rule} takes what that rule
 * describes, {@code key:} takes the rule of the same name, and {@code +rule} adds an earlier rule's keys. The key
 * {@code @} stands for any field's name, {@code *} for any name, and {@code =} for a scalar in place of the object. An
 * array is read item by item. The rules that have no definition here are in {@link BodyReader}.
 *
 * <p>Rules may be wider than the server, which refuses what does not belong.
 */
final class Grammar {
    private static final String QUERIES = """
            named boost _name
            query bool: boosting: constant_score: dis_max: function_score: pinned: match_all,match_none:named ids: exists:
              match: match_phrase,match_phrase_prefix,match_bool_prefix,common:phrase term,prefix:term
              wildcard,regexp,fuzzy,span_term:pattern terms: terms_set: range: intervals:
              multi_match,combined_fields,simple_query_string:multi_match query_string: more_like_this:
              nested,has_child,has_parent:join parent_id: percolate: knn: semantic,sparse_vector,rank_feature,distance_feature:feature
              geo_distance,geo_bounding_box,geo_polygon,geo_grid:geo geo_shape,shape:geo_shape
              span_near,span_or,span_not,span_first,span_containing,span_within,span_multi:span
              span_field_masking,field_masking_span:span span_gap:by_field wrapper:
            bool +named must,filter,should,must_not:query minimum_should_match adjust_pure_negative
            boosting +named positive,negative:query negative_boost
            constant_score +named filter:query
            dis_max +named queries:query tie_breaker
            pinned +named organic:query ids docs:data
            ids +named values
            exists +named field
            by_field @:data
            function filter:query weight _name random_score,field_value_factor:factor gauss,exp,linear:decay
            function_score +named +function query: functions:function score_mode boost_mode max_boost min_score
            factor field: seed factor modifier missing
            decay multi_value_mode @:data
            text_options +named query analyzer operator minimum_should_match fuzziness prefix_length max_expansions
              fuzzy_transpositions fuzzy_rewrite lenient zero_terms_query slop cutoff_frequency
              auto_generate_synonyms_phrase_query
            text +text_options =:plain
            match @:text
            phrase @:text
            value +named value wildcard case_insensitive rewrite flags flags_value max_determinized_states fuzziness
              prefix_length max_expansions transpositions =:plain
            term @:value
            pattern @:value
            terms +named value_type @:terms_lookup
            terms_lookup index id path routing store =:plain
            terms_set @:term_set
            term_set +named terms minimum_should_match minimum_should_match_field:field
            range @:bounds
            bounds +named gt gte lt lte from to include_lower include_upper format time_zone relation
            intervals @:interval
            interval +named match,prefix,wildcard,regexp,fuzzy,range,all_of,any_of:interval_options
            interval_options query prefix pattern term flags flags_value case_insensitive max_expansions gt gte lt lte
              max_gaps ordered mode analyzer prefix_length transpositions fuzziness use_field:field intervals:interval
              filter:interval_filter
            interval_filter after,before,contained_by,containing,not_contained_by,not_containing:interval
              overlapping,not_overlapping:interval
            multi_match +text_options fields type tie_breaker default_operator analyze_wildcard flags fuzzy_max_expansions
              fuzzy_prefix_length quote_field_suffix
            query_string +multi_match default_field allow_leading_wildcard enable_position_increments phrase_slop rewrite
              max_determinized_states quote_analyzer time_zone escape
            more_like_this +named fields like,unlike:liked max_query_terms min_term_freq min_doc_freq max_doc_freq
              min_word_length max_word_length stop_words analyzer minimum_should_match fail_on_unsupported_field
              boost_terms include
            liked _index _id routing fields:field doc,per_field_analyzer:data =:plain
            join +named path:field type parent_type query: score score_mode min_children max_children ignore_unmapped
              inner_hits:hits
            parent_id +named type id ignore_unmapped
            percolate +named field: name document,documents:data index,id:stored_document
            vector +named vector k min_score max_distance filter:query method_parameters,rescore:data expand_nested_docs
            knn +named field: query_vector k num_candidates visit_percentage similarity filter:query rescore_vector:data
              inner_hits:hits @:vector
            feature +named field: query pivot prune origin,saturation,log,sigmoid,linear,query_vector:data
            geo +named distance distance_type validation_method type ignore_unmapped @:data
            geo_shape +named ignore_unmapped @:shape
            shape shape:data relation strategy indexed_shape:
            indexed_shape index id path routing
            span +named clauses,include,exclude,match,big,little,query:query field: slop in_order pre post dist end
            """;

    private static final String AGGREGATIONS = """
            aggs *:aggregation
            aggregation aggs,aggregations:aggs meta:data filter:query filters,adjacency_matrix:filters composite:
              avg,sum,min,max,stats,extended_stats,cardinality,percentiles,percentile_ranks,median_absolute_deviation:values
              boxplot,string_stats,rate,geo_bounds,geo_centroid,cartesian_bounds,cartesian_centroid:values
              terms,rare_terms,significant_terms,significant_text,histogram,date_histogram,auto_date_histogram:values
              variable_width_histogram,range,date_range,ip_range,ip_prefix,geo_distance,categorize_text:values
              geohash_grid,geotile_grid,geohex_grid,sampler,diversified_sampler,random_sampler,global:values
              value_count,missing:presence nested,reverse_nested,children,parent:scope top_hits:hits
              multi_terms: weighted_avg: matrix_stats: top_metrics: t_test: geo_line:
              avg_bucket,sum_bucket,min_bucket,max_bucket,stats_bucket,extended_stats_bucket,percentiles_bucket:pipeline
              derivative,cumulative_sum,cumulative_cardinality,serial_diff,moving_avg,moving_percentiles:pipeline
              normalize,bucket_sort:pipeline
            values field: background_filter,filter:query format value_type time_zone size shard_size min_doc_count
              max_doc_count shard_min_doc_count show_term_doc_count_error collect_mode execution_hint missing_bucket
              missing_order keyed interval calendar_interval fixed_interval minimum_interval offset buckets precision
              precision_threshold percents values sigma compression unit mode distance_type wrap_longitude
              show_distribution prefix_length is_ipv6 append_prefix_length max_docs_per_value probability seed
              initial_buffer filter_duplicate_text similarity_threshold
              missing,order,include,exclude,ranges,origin,bounds,extended_bounds,hard_bounds,tdigest,hdr:data
              jlh,gnd,chi_square,mutual_information,percentage:data
            presence field
            scope path:field type
            queries *:query
            filters filters:named_queries other_bucket other_bucket_key keyed separator
            composite size after:data sources:aggs
            multi_terms +values terms:values
            weighted_avg format value_type value,weight:values
            matrix_stats fields:field mode missing:data
            top_metrics metrics:values sort: size
            t_test a,b:values type
            geo_line point,sort:values include_sort sort_order size
            pipeline buckets_path,sort,settings:data gap_policy format sigma percents keyed unit lag window shift model
              minimize predict method from size
            """;

    private static final String BODY = """
            hits name from size sort: _source:source fields,docvalue_fields:fetch stored_fields:fetched highlight: collapse:
              explain version seq_no_primary_term track_scores ignore_unmapped
            body from size query,post_filter:query aggs,aggregations:aggs sort: search_after _source:source
              fields,docvalue_fields:fetch stored_fields:fetched highlight: collapse: suggest: rescore: knn:
              runtime_mappings: track_total_hits track_scores min_score terminate_after timeout explain version
              seq_no_primary_term indices_boost:data stats profile: script_fields:scripts
            scripts *:script
            source includes excludes include exclude exclude_vectors =:plain
            fetch field:fetched format include_unmapped =:fetched
            nested_sort path:field filter:query max_children nested:nested_sort
            order order mode missing unmapped_type numeric_type format nested:nested_sort nested_path:field
              nested_filter:query =:plain
            distance_order order mode unit distance_type ignore_unmapped validation_method nested:nested_sort @:data
            sort _geo_distance,_geoDistance:distance_order _script:script @:order =:field
            collapse field: inner_hits:hits max_concurrent_group_searches
            rescore window_size query:rescorer
            rescorer rescore_query:query query_weight rescore_query_weight score_mode
            highlighter type pre_tags post_tags tags_schema encoder fragment_size fragment_offset number_of_fragments order
              fragmenter no_match_size phrase_limit require_field_match boundary_chars boundary_max_scan boundary_scanner
              boundary_scanner_locale max_analyzed_offset max_analyzer_offset force_source highlight_query:query
              matched_fields:field
            highlighted *:highlighter
            highlight +highlighter fields:highlighted
            suggest text *:suggestion
            suggestion text prefix regex term,phrase,completion:suggester
            suggester field: analyzer size shard_size sort suggest_mode max_edits prefix_length min_word_length
              max_inspections min_doc_freq max_term_freq string_distance accuracy gram_size confidence max_errors separator
              real_word_error_likelihood force_unigrams token_limit pre_filter post_filter skip_duplicates
              direct_generator:suggester highlight,smoothing,fuzzy,regex,contexts:data collate:script
            runtime_mappings *:runtime_field
            runtime_field type format
            """;

    static final Map<String, Shape> SHAPES = Shape.parse(QUERIES + AGGREGATIONS + BODY);

    /** What the rules under which a field's name may stand do with the field, for a refusal's wording. */
    static final Map<String, String> USES = Map.of(
            "query", "searched",
            "aggs", "aggregated",
            "sort", "sorted on",
            "collapse", "collapsed on",
            "highlight", "highlighted",
            "suggest", "used for suggestions");

    private Grammar() {}
}
