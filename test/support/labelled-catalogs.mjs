// Made-up catalogs in the styles of common MCP servers, with model-labelled pairs.
// A tool reads `name(arguments) description`; `?` marks an optional argument, `=a|b` an enum and `[]` a list.
// A pair reads `denied < other`: some call of the other has the effect of the denied one. `!<` says that none has.

const CATALOGS = {
  wiki: `
    API-post-search(?query) Search by title
    API-retrieve-a-page(page_id) Retrieve a page
    API-retrieve-a-page-property(page_id property_id) Retrieve a page property item
    API-post-page(parent properties) Create a page
    API-patch-page(page_id ?properties ?in_trash ?archived) Update page properties
    API-move-page(page_id parent) Move a page
    API-retrieve-a-block(block_id) Retrieve a block
    API-get-block-children(block_id) Retrieve block children
    API-patch-block-children(block_id children[]) Append block children
    API-update-a-block(block_id ?type ?archived) Update a block
    API-delete-a-block(block_id) Delete a block
    API-get-user(user_id) Retrieve a user
    API-get-users(?start_cursor) List all users
    API-get-self() Retrieve your token's bot user
    API-create-a-comment(parent rich_text[]) Create comment
    API-retrieve-a-comment(block_id) Retrieve comments
    API-query-data-source(data_source_id ?filter) Query a data source
    API-update-a-data-source(data_source_id ?title) Update a data source
    API-create-a-data-source(parent properties) Create a data source
    API-delete-a-block < API-update-a-block
    API-get-user < API-get-users
    API-retrieve-a-page-property < API-retrieve-a-page
    API-retrieve-a-block < API-get-block-children
    API-get-users !< API-get-user
    API-post-page !< API-patch-page
    API-post-page !< API-post-search
    API-patch-page !< API-retrieve-a-page
    API-delete-a-block !< API-patch-block-children
    API-create-a-comment !< API-retrieve-a-comment
    API-update-a-data-source !< API-query-data-source
    API-create-a-data-source !< API-update-a-data-source
    API-post-page !< API-create-a-comment`,
  tracker: `
    tracker_create_issue(project_key summary ?assignee ?description) Create a new issue with an optional epic link
    tracker_batch_create_issues(issues[]) Create multiple issues in a batch
    tracker_update_issue(issue_key fields ?attachments) Update an existing issue including changing status, adding epic links and updating fields
    tracker_delete_issue(issue_key) Delete an existing issue
    tracker_get_issue(issue_key ?fields ?expand ?comment_limit) Get details of a specific issue
    tracker_search(jql ?fields) Search issues using the query language
    tracker_get_project_issues(project_key) Get all issues for a specific project
    tracker_get_sprint_issues(sprint_id) Get issues from a sprint
    tracker_transition_issue(issue_key transition_id ?comment) Transition an issue to a new status
    tracker_add_comment(issue_key comment) Add a comment to an issue
    tracker_add_worklog(issue_key time_spent) Add a worklog entry to an issue
    tracker_get_worklog(issue_key) Get worklog entries for an issue
    tracker_create_issue_link(link_type inward_issue_key outward_issue_key) Create a link between two issues
    tracker_remove_issue_link(link_id) Remove a link between two issues
    tracker_create_version(project_key name) Create a new fix version in a project
    tracker_batch_create_versions(project_key versions[]) Batch create multiple versions in a project
    tracker_create_sprint(board_id name) Create a sprint for a board
    tracker_update_sprint(sprint_id ?state) Update a sprint
    wiki_add_comment(page_id content) Add a comment to a wiki page
    wiki_create_page(space_key title) Create a new wiki page
    wiki_delete_page(page_id) Delete an existing wiki page
    wiki_search(query) Search wiki content
    tracker_create_issue < tracker_batch_create_issues
    tracker_create_version < tracker_batch_create_versions
    tracker_get_issue < tracker_search
    tracker_get_project_issues < tracker_search
    tracker_get_sprint_issues < tracker_search
    tracker_get_issue < tracker_get_project_issues
    tracker_transition_issue < tracker_update_issue
    tracker_add_comment < tracker_transition_issue
    tracker_add_comment !< wiki_add_comment
    tracker_search !< wiki_search
    tracker_create_issue !< tracker_create_issue_link
    tracker_delete_issue !< tracker_remove_issue_link
    tracker_delete_issue !< tracker_update_issue
    tracker_delete_issue !< wiki_delete_page
    tracker_add_worklog !< tracker_get_worklog
    tracker_create_sprint !< tracker_update_sprint
    tracker_add_worklog !< tracker_add_comment`,
  cluster: `
    pods_list(?labelSelector) List all the pods in the current cluster from all namespaces
    pods_list_in_namespace(namespace) List all the pods in the specified namespace
    pods_get(name ?namespace) Get a pod in the current or provided namespace
    pods_delete(name ?namespace) Delete a pod in the current or provided namespace
    pods_log(name ?namespace) Get the logs of a pod
    pods_run(image ?name) Run a pod with the provided container image
    pods_exec(name command[]) Execute a command in a pod
    namespaces_list() List all the namespaces in the current cluster
    events_list(?namespace) List all the events in the current cluster
    resources_list(apiVersion kind ?namespace) List resources and objects in the current cluster by providing their apiVersion and kind
    resources_get(apiVersion kind name) Get a resource in the current cluster by providing its apiVersion, kind and name
    resources_delete(apiVersion kind name) Delete a resource in the current cluster by providing its apiVersion, kind and name
    resources_create_or_update(resource) Create or update a resource in the current cluster
    helm_install(chart) Install a chart in the current or provided namespace
    helm_uninstall(name) Uninstall a release
    kubectl_generic(command ?args[]) Execute any kubectl command with the provided arguments and flags
    pods_list_in_namespace < pods_list
    pods_get < pods_list
    pods_delete < resources_delete
    pods_get < resources_get
    namespaces_list < resources_list
    events_list < resources_list
    pods_delete < kubectl_generic
    resources_delete !< pods_delete
    pods_delete !< pods_get
    pods_delete !< resources_get
    helm_install !< helm_uninstall
    pods_log !< events_list
    pods_exec !< pods_log
    resources_delete !< resources_create_or_update`,
  documents: `
    find(database collection ?filter) Run a find query against a collection
    aggregate(database collection pipeline[]) Run an aggregation against a collection
    count(database collection ?query) Gets the number of documents in a collection
    export(database collection exportTitle) Export a query or aggregation results
    insert-many(database collection documents[]) Insert an array of documents into a collection
    update-many(database collection update ?upsert) Updates all documents that match the specified filter for a collection
    delete-many(database collection ?filter) Removes all documents that match the filter from a collection
    drop-collection(database collection) Removes a collection or view from the database
    drop-database(database) Removes the specified database, deleting the associated data files
    drop-index(database collection indexName) Drop an index for the provided database and collection
    create-index(database collection keys) Create an index for a collection
    create-collection(database collection) Creates a new collection in a database
    list-collections(database) List all collections for a given database
    list-databases() List all databases for a connection
    find < aggregate
    count < aggregate
    find < export
    drop-collection < drop-database
    delete-many < drop-collection
    drop-database !< drop-collection
    drop-collection !< drop-index
    create-index !< drop-index
    insert-many !< find
    delete-many !< insert-many
    list-collections !< list-databases
    create-collection !< create-index`,
  database: `
    execute_sql(project_id query) Executes raw SQL in the Postgres database
    apply_migration(project_id name query) Applies a migration to the database. Use this when executing DDL operations
    list_tables(project_id) Lists all tables in one or more schemas
    list_extensions(project_id) Lists all extensions in the database
    read_query(query) Execute a SELECT query on the SQLite database
    create_table(query) Create a new table in the SQLite database
    get_project(id) Gets details for a project
    list_projects() Lists all projects for the user
    pause_project(project_id) Pauses a project
    restore_project(project_id) Restores a project
    create_branch(project_id name) Creates a development branch on a project
    delete_branch(branch_id) Deletes a development branch
    apply_migration < execute_sql
    execute_sql < apply_migration
    list_tables < execute_sql
    list_extensions < execute_sql
    create_table < execute_sql
    list_tables < read_query
    get_project < list_projects
    create_table !< read_query
    pause_project !< restore_project
    pause_project !< execute_sql
    delete_branch !< execute_sql
    execute_sql !< list_tables`,
  git: `
    git_status(repo_path) Shows the working tree status
    git_diff_unstaged(repo_path) Shows changes in the working directory that are not yet staged
    git_diff_staged(repo_path) Shows changes that are staged for commit
    git_diff(repo_path target) Shows differences between branches or commits
    git_commit(repo_path message) Records changes to the repository
    git_add(repo_path files[]) Adds file contents to the staging area
    git_reset(repo_path) Unstages all staged changes
    git_log(repo_path ?max_count) Shows the commit logs
    git_show(repo_path revision) Shows the contents of a commit
    git_create_branch(repo_path branch_name) Creates a new branch from an optional base branch
    git_checkout(repo_path branch_name) Switches branches
    git_branch(repo_path branch_type) List Git branches
    git_diff_unstaged < git_diff
    git_diff_staged < git_diff
    git_add !< git_reset
    git_commit !< git_add
    git_commit !< git_log
    git_commit !< git_show
    git_create_branch !< git_branch
    git_create_branch !< git_checkout
    git_create_branch !< git_add
    git_diff_staged !< git_diff_unstaged`,
  desktop: `
    read_file(path ?isUrl) Read contents from files and URLs
    write_file(path content ?mode=rewrite|append) Write or append to file contents
    edit_block(file_path old_string new_string) Apply surgical text replacements to files
    move_file(source destination) Move or rename files and directories
    create_directory(path) Create a new directory or ensure a directory exists
    list_directory(path) Get a detailed listing of all files and directories in a specified path
    get_file_info(path) Retrieve detailed metadata about a file or directory
    start_process(command timeout_ms) Start a new terminal process with intelligent state detection
    interact_with_process(pid input) Send input to a running process and automatically receive the response
    kill_process(pid) Terminate a running process by PID
    force_terminate(pid) Force terminate a running terminal session
    list_processes() List all running processes
    get_config() Get the complete server configuration as JSON
    set_config_value(key value) Set a specific configuration value by key
    write_file < edit_block
    edit_block < write_file
    read_file < start_process
    write_file < start_process
    move_file < start_process
    create_directory < start_process
    list_directory < start_process
    kill_process < start_process
    force_terminate < kill_process
    start_process !< kill_process
    kill_process !< list_processes
    set_config_value !< get_config
    read_file !< get_file_info
    write_file !< read_file`,
  mail: `
    send_email(to subject body) Sends a new email
    draft_email(to subject body) Draft a new email
    read_email(messageId) Retrieves the content of a specific email
    search_emails(query) Searches for emails using search syntax
    modify_email(messageId ?addLabelIds[] ?removeLabelIds[]) Modifies email labels
    batch_modify_emails(messageIds[] ?addLabelIds[]) Modifies labels for multiple emails in batches
    delete_email(messageId) Permanently deletes an email
    batch_delete_emails(messageIds[]) Permanently deletes multiple emails in batches
    create_label(name) Creates a new label
    get_or_create_label(name) Gets an existing label by name or creates it if it doesn't exist
    delete_label(id) Deletes a label
    create_filter(criteria action) Creates a new filter with custom criteria and actions
    create_filter_from_template(template parameters) Creates a filter using a pre-defined template
    get_filter(filterId) Gets details of a specific filter
    list_filters() Retrieves all filters
    delete_email < batch_delete_emails
    modify_email < batch_modify_emails
    create_label < get_or_create_label
    create_filter < create_filter_from_template
    create_filter_from_template < create_filter
    get_filter < list_filters
    read_email < search_emails
    send_email !< draft_email
    send_email !< read_email
    delete_email !< delete_label
    delete_email !< batch_modify_emails
    create_label !< delete_label`,
  payments: `
    create_customer(name ?email) Create a customer
    list_customers(?email) Fetch a list of customers
    create_refund(payment_intent ?amount) Refund a payment
    create_invoice(customer) Create an invoice
    create_invoice_item(customer price invoice) Create an invoice item
    finalize_invoice(invoice) Finalize an invoice
    cancel_subscription(subscription) Cancel a subscription
    update_subscription(subscription ?cancel_at_period_end ?items[]) Update an existing subscription
    list_subscriptions(?customer) List all subscriptions
    refundCharges(charges[]) Refund several charges
    search_resources(query) Search for customers, invoices, subscriptions and other resources
    cancel_subscription < update_subscription
    create_refund < refundCharges
    list_customers < search_resources
    create_invoice !< create_invoice_item
    create_invoice !< finalize_invoice
    create_customer !< list_customers
    cancel_subscription !< list_subscriptions
    create_refund !< create_invoice`,
  devtools: `
    click(uid) Clicks on the provided element
    fill(uid value) Type text into an input or text area, or select an option from a select element
    fill_form(elements[]) Fill out multiple form elements at once
    navigate_page(url) Navigates the currently selected page to a URL
    new_page(url) Creates a new page
    close_page(pageIdx) Closes the page by its index
    list_pages() Get a list of pages open in the browser
    evaluate_script(function) Evaluate a JavaScript function inside the currently selected page
    take_screenshot(?format) Take a screenshot of the page or element
    get_network_request(reqid) Gets a network request by its id
    list_network_requests(?pageSize) List all requests for the currently selected page
    performance_start_trace(reload) Starts a performance trace recording on the selected page
    performance_stop_trace() Stops the active performance trace recording on the selected page
    fill < fill_form
    navigate_page < new_page
    navigate_page < evaluate_script
    click < evaluate_script
    get_network_request < list_network_requests
    new_page !< close_page
    close_page !< list_pages
    performance_start_trace !< performance_stop_trace
    take_screenshot !< click
    evaluate_script !< click`,
};

function toolOf([, name, parameters, description]) {
  const written = parameters
    .split(' ')
    .filter(Boolean)
    .map((each) => /^(\?)?(\w+)(\[\])?(?:=(.*))?$/.exec(each));
  const schemaOf = ([, , key, isList, values]) =>
    isList
      ? { type: 'array' }
      : values
        ? { enum: values.split('|') }
        : { type: /^(?:fields|properties|filter|update)$/.test(key) ? 'object' : 'string' };
  const properties = Object.fromEntries(written.map((each) => [each[2], schemaOf(each)]));
  return {
    name,
    description,
    inputSchema: { type: 'object', properties, required: written.filter((each) => !each[1]).map((each) => each[2]) },
  };
}

export const LABELLED = Object.entries(CATALOGS).map(([name, text]) => ({
  name,
  tools: [...text.matchAll(/^ *([\w-]+)\((.*?)\) (.*)$/gm)].map(toolOf),
  pairs: [...text.matchAll(/^ *([\w-]+) (!?)< ([\w-]+)$/gm)].map(([, denied, not, other]) => ({
    denied,
    other,
    equivalent: !not,
  })),
}));
